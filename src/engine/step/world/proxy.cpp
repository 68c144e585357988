#include "carom/engine/step/world/proxy.hpp"

#include <span>
#include <stdexcept>

#include "carom/engine/step/world/concave.hpp"

namespace carom::step {
namespace {

/// Differences below this share are rounding: between moments of inertia, and between the
/// directions of two segments in line.
constexpr double negligible_share = 1e-13;

/// Cholesky's factor with the largest pivot first, which also serves a singular matrix: each
/// column takes away a part of rank one.
Mat3 square_root(Mat3 rest) {
    const double least_pivot = negligible_share * trace(rest);
    Mat3 columns;
    for (Vec3* column : {&columns.x, &columns.y, &columns.z}) {
        const double pivot = std::max({rest.x.x, rest.y.y, rest.z.z});
        if (pivot <= least_pivot) break;
        const Vec3 row = pivot == rest.z.z ? rest.z : pivot == rest.y.y ? rest.y : rest.x;
        *column = row / std::sqrt(pivot);
        rest = rest - outer(*column, *column);
    }
    return transpose(columns);
}

bool is_isotropic(const Mat3& inertia) {
    const Mat3 off = inertia - diagonal(trace(inertia) / 3);
    return std::max({largest_magnitude(off.x), largest_magnitude(off.y),
                     largest_magnitude(off.z)}) <= negligible_share * trace(inertia);
}

BodyProperties properties_of(const BodyKind& kind, int dimensions, double size_of_point) {
    BodyProperties body{.inverse_mass = kind.inverse_mass(),
                        .mass = kind.mass,
                        .radius = kind.radius,
                        .size = kind.radius > 0 ? kind.radius : size_of_point};
    if (kind.is_ball()) {
        const double moment = ball_inertia_factor(dimensions) * kind.mass * square(kind.radius);
        const Vec3 axes = dimensions == 2 ? unit_z : Vec3{1, 1, 1};
        body.inertia = diagonal(moment * axes);
        body.inverse_inertia = diagonal(axes / moment);
    } else {
        body.center = kind.solid->center;
        body.turn_radius = kind.radius;
        body.inertia = kind.mass * kind.solid->inertia;
        body.inverse_inertia = (1 / kind.mass) * kind.solid->inverse_inertia;
        body.wobbles = dimensions == 3 && !is_isotropic(kind.solid->inertia);
    }
    if (body.inverse_mass == 0) body.inverse_inertia = {};
    body.inverse_inertia_root = square_root(body.inverse_inertia);
    return body;
}

bool runs_straight_through(Vec3 before, Vec3 joint, Vec3 after) {
    const Vec3 in = horizontal(joint - before);
    const Vec3 out = horizontal(after - joint);
    return dot(in, out) >= 0 && length(cross(in, out)) <= negligible_share * dot(in, out);
}

/// Gives a proxy the shape of its collider. For a piece of wall, it also says where that is.
struct Shaper {
    Proxy& proxy;
    BodyProperties& body;
    int dimensions;
    double half_height;  ///< of the panel that stands for a segment in 3D

    void operator()(const colliders::Ball& ball) const {
        proxy.type = ShapeType::ball;
        proxy.radius = proxy.rounding = proxy.thickness = ball.radius;
    }

    void operator()(const colliders::ConvexPart& part) const {
        proxy.type = ShapeType::convex;
        proxy.convex = part.convex;
        proxy.pose = {part.pose.position - body.center, part.pose.rotation};
        proxy.is_turned = part.pose.rotation != identity;
        proxy.sides = sides_of(part.convex, proxy.pose);
        proxy.radius = body.radius;
        proxy.rounding = part.convex.rounding();
        proxy.thickness = thickness_of(part.convex.mass_properties().volume);
    }

    void operator()(const Composite& composite) const {
        auto concave = std::make_shared<Concave>();
        for (const ConvexPart& part : composite.parts()) {
            Shaper{concave->parts.emplace_back(proxy), body, dimensions, half_height}(part);
        }
        if (!composite.parts().empty()) concave->trees.push_back({&composite.tree()});
        for (const auto& mesh : composite.meshes())
            concave->trees.push_back({&mesh->tree(), mesh.get()});
        concave->pose.position = -body.center;
        concave->is_solid = true;

        proxy.type = ShapeType::concave;
        proxy.radius = body.radius;
        proxy.thickness = thickness_of(composite.mass_properties().volume);
        proxy.concave = std::move(concave);
    }

    /// A segment stands upright without end in 3D. Queries place a panel at the body's height
    /// instead, so `half_height` must exceed the reach of any body.
    void operator()(const colliders::Segment& segment) const {
        const Vec3 half = horizontal(segment.to - segment.from) / 2;
        const Vec3 up = dimensions == 3 ? half_height * unit_z : Vec3{};
        place(ShapeType::segment, horizontal(segment.from) + half, length(half));
        proxy.axis = half;
        if (body.drive != nullptr) body.turn_radius = length(half);
        proxy.convex.emplace(shapes::Hull{{half + up, half - up, -half + up, -half - up}},
                             dimensions);
    }

    void operator()(const colliders::Plane& plane) const {
        place_half_space(ShapeType::plane, plane.point, plane.normal);
        proxy.thickness = infinity;
    }

    void operator()(const colliders::Sink& sink) const {
        place_half_space(ShapeType::sink, sink.point, sink.normal);
    }

    void operator()(const colliders::Circle& circle) const {
        place(ShapeType::circle, circle.center, circle.radius);
        proxy.thickness = infinity;
    }

    void operator()(const colliders::Pocket& pocket) const {
        place(ShapeType::pocket, pocket.center, pocket.radius);
    }

    void operator()(const colliders::Jaw& /*jaw*/) const {
        throw std::logic_error("only a table has jaws, and the step solver takes no table");
    }

    void operator()(const colliders::Arc& arc) const {
        place(ShapeType::arc, arc.center, arc.radius);
        if (body.drive != nullptr) body.turn_radius = arc.radius;

        auto concave = std::make_shared<Concave>();
        concave->arc = arc;
        concave->arc->center = {};
        concave->parts.push_back(post({}, arc.radius));
        for (const Vec3 direction : arc.end_directions) {
            if (!arc.is_whole()) concave->parts.push_back(post(arc.radius * direction, 0));
        }
        proxy.concave = std::move(concave);
    }

    void operator()(const colliders::Mesh& wall) const {
        const BoundingBox& bounds = wall.mesh->tree().bounds();
        place(ShapeType::concave, wall.pose.to_world(center_of(bounds)),
              length(half_size_of(bounds)));
        if (body.drive != nullptr) body.turn_radius = body.radius;
        proxy.concave = std::make_shared<Concave>(
            Concave{.trees = {{&wall.mesh->tree(), wall.mesh.get()}},
                    .pose = {-(wall.pose.rotation * center_of(bounds)), wall.pose.rotation}});
    }

    /// A shape fits in a slice of its bounding sphere that is as thick as it is.
    [[nodiscard]] double thickness_of(double volume) const {
        const double widest_section = dimensions == 2 ? 2 * body.radius : pi * square(body.radius);
        return volume > 0 ? volume / widest_section : 0;
    }

    /// An upright line, grown by `rounding`.
    [[nodiscard]] Proxy post(Vec3 position, double rounding) const {
        const Shape shape = dimensions == 3 ? Shape{shapes::Capsule{rounding, 2 * half_height}}
                                            : Shape{shapes::Sphere{rounding}};
        return {.type = ShapeType::post,
                .radius = length(position) + rounding,
                .rounding = rounding,
                .convex = Convex(shape, dimensions),
                .pose = {position}};
    }

    /// One that turns is placed by its point nearest to the centre of the turn, which moves least.
    void place_half_space(ShapeType type, Vec3 point, Vec3 normal) const {
        if (body.drive != nullptr && body.drive->turns())
            point += tangential(body.drive->center - point, normal);
        place(type, point, 0);
        proxy.axis = normal;
    }

    void place(ShapeType type, Vec3 center, double radius) const {
        proxy.type = type;
        proxy.radius = body.radius = radius;
        body.center = center;
    }
};

/// Segments in line become one, which leaves no joint to stumble over.
void join_segments_in_line(std::vector<Collider>& walls) {
    std::size_t kept = 0;
    for (std::size_t index = 0; index < walls.size(); ++index) {
        const auto* next = std::get_if<colliders::Segment>(&walls[index].shape);
        auto* last = kept > 0 && walls[kept - 1].owner == walls[index].owner
                         ? std::get_if<colliders::Segment>(&walls[kept - 1].shape)
                         : nullptr;
        if (next != nullptr && last != nullptr &&
            runs_straight_through(last->from, last->to, next->to)) {
            last->to = next->to;
            last->after = next->after;
        } else {
            std::swap(walls[kept++], walls[index]);
        }
    }
    walls.resize(kept);
}

}  // namespace

void make_proxies(const Scene& scene, std::vector<BodyProperties>& bodies,
                  std::vector<Proxy>& proxies, std::vector<ColliderMaterial>& materials) {
    double smallest = infinity;
    double largest_movable = 0;
    for (const BodyKind& kind : scene.kinds) {
        if (kind.radius > 0) smallest = std::min(smallest, kind.radius);
        if (kind.inverse_mass() > 0) largest_movable = std::max(largest_movable, kind.radius);
    }
    // A point borrows its size from the others, or from the default ball.
    const double size_of_point = smallest < infinity ? smallest : BodyKind{}.radius;
    const double half_height = 4 * std::max(largest_movable, size_of_point);

    const auto place_of = [&](const ColliderMaterial& material) {
        if (materials.empty() || materials.back() != material) materials.push_back(material);
        return static_cast<std::uint32_t>(materials.size() - 1);
    };
    const auto add_composite = [&](BodyProperties body, const BodyKind& kind) {
        body.first_proxy = proxies.size();
        body.drive = kind.drive.get();
        proxies.push_back({.material = place_of(kind.material), .size = body.size});
        Shaper{proxies.back(), body, scene.dimensions(), half_height}(*kind.solid->composite);
        body.end_proxy = proxies.size();
        bodies.push_back(body);
    };
    const auto add = [&](BodyProperties body, std::span<const Collider> colliders) {
        body.first_proxy = proxies.size();
        for (const Collider& collider : colliders) {
            Proxy proxy{.material = place_of(collider.material), .size = body.size};
            body.drive = collider.drive;
            if (collider.owner.type == ColliderOwner::Type::wall) {
                proxy.wall = collider.owner.index;
                proxy.temperature = scene.walls[*proxy.wall].temperature;
            }
            std::visit(Shaper{proxy, body, scene.dimensions(), half_height}, collider.shape);
            proxies.push_back(std::move(proxy));
        }
        body.end_proxy = proxies.size();
        bodies.push_back(body);
    };
    bodies.clear();
    proxies.clear();
    materials.clear();
    std::vector<Collider> colliders;
    for (std::uint32_t kind = 0; kind < scene.kinds.size(); ++kind) {
        const BodyKind& own = scene.kinds[kind];
        const BodyProperties body = properties_of(own, scene.dimensions(), size_of_point);
        if (own.solid && own.solid->composite) {
            add_composite(body, own);
            continue;
        }
        add_body_colliders(scene, kind, colliders);
        add(body, colliders);
        colliders.clear();
    }
    add_wall_colliders(scene, colliders);
    join_segments_in_line(colliders);
    for (const Collider& piece : colliders) add({}, {&piece, 1});
}

}  // namespace carom::step
