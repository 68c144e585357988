#include "carom/engine/step/kind.hpp"

#include <stdexcept>

#include "carom/model/collider.hpp"
#include "carom/model/overloaded.hpp"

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

void shape_as_ball(Kind& kind, int dimensions) {
    const double moment = ball_inertia_factor(dimensions) * kind.mass * square(kind.radius);
    const Vec3 axes = dimensions == 2 ? unit_z : Vec3{1, 1, 1};
    kind.rounding = kind.radius;
    kind.thickness = kind.radius;
    kind.inertia = diagonal(moment * axes);
    kind.inverse_inertia = diagonal(axes / moment);
}

void shape_as_solid(Kind& kind, const Solid& solid, int dimensions) {
    kind.form = Form::solid;
    kind.convex = solid.convex;
    kind.center = solid.center;
    kind.swing_radius = kind.radius;
    kind.rounding = solid.convex.rounding();
    kind.inertia = kind.mass * solid.inertia;
    kind.inverse_inertia = (1 / kind.mass) * solid.inverse_inertia;
    kind.wobbles = dimensions == 3 && !is_isotropic(solid.inertia);

    // The solid fits in a slice of its bounding sphere that is as thick as it is.
    const double widest_section = dimensions == 2 ? 2 * kind.radius : pi * square(kind.radius);
    if (solid.volume > 0) kind.thickness = solid.volume / widest_section;
}

Kind kind_of_body(const BodyKind& body, int dimensions, double size_of_point) {
    Kind kind{.inverse_mass = body.inverse_mass(),
              .mass = body.mass,
              .radius = body.radius,
              .size = body.radius > 0 ? body.radius : size_of_point,
              .material = body.material};
    body.is_ball() ? shape_as_ball(kind, dimensions)
                   : shape_as_solid(kind, *body.solid, dimensions);
    if (body.is_static) kind.inverse_inertia = {};
    kind.inverse_inertia_root = square_root(kind.inverse_inertia);
    return kind;
}

/// A segment stands upright without end in 3D. Queries place a panel at the body's height instead,
/// so `half_height` must exceed the reach of any body.
Kind segment_between(Kind kind, Vec3 from, Vec3 to, int dimensions, double half_height) {
    kind.form = Form::segment;
    kind.axis = horizontal(to - from) / 2;
    kind.place = horizontal(from) + kind.axis;
    kind.radius = length(kind.axis);
    const Vec3 up = dimensions == 3 ? half_height * unit_z : Vec3{};
    kind.convex.emplace(
        shapes::Hull{{kind.axis + up, kind.axis - up, -kind.axis + up, -kind.axis - up}},
        dimensions);
    return kind;
}

bool runs_straight_through(Vec3 before, Vec3 joint, Vec3 after) {
    const Vec3 in = horizontal(joint - before);
    const Vec3 out = horizontal(after - joint);
    return dot(in, out) >= 0 && length(cross(in, out)) <= negligible_share * dot(in, out);
}

/// Segments in line become one, which leaves no joint to stumble over.
void add_walls(const Scene& scene, double half_height, std::vector<Kind>& kinds) {
    std::vector<Collider> walls;
    add_wall_colliders(scene, walls);
    std::optional<Vec3> start;  // of the segments in line so far
    for (const Collider& collider : walls) {
        const WallIndex index = collider.owner.index;
        Kind piece{.wall = &scene.walls[index], .wall_index = index};
        const auto add = [&](Form form, Vec3 place, Vec3 axis, double radius) {
            piece.form = form;
            piece.place = place;
            piece.axis = axis;
            piece.radius = radius;
            kinds.push_back(piece);
        };
        const auto add_segment = [&](const colliders::Segment& segment) {
            const Vec3 from = start.value_or(segment.from);
            const bool is_last =
                &collider == &walls.back() || (&collider + 1)->owner != collider.owner;
            start = from;
            if (!is_last && runs_straight_through(from, segment.to, *segment.after)) return;
            kinds.push_back(
                segment_between(piece, from, segment.to, scene.dimensions(), half_height));
            start.reset();
        };
        std::visit(Overloaded{add_segment,
                              [&](const colliders::Plane& plane) {
                                  add(Form::plane, plane.point, plane.normal, 0);
                              },
                              [&](const colliders::Circle& circle) {
                                  add(Form::bowl, circle.center, {}, circle.radius);
                              },
                              [&](const colliders::Pocket& pocket) {
                                  add(Form::pocket, pocket.center, {}, pocket.radius);
                              },
                              [](const colliders::Jaw&) {
                                  throw std::logic_error("only a table has jaws");
                              },
                              [](const colliders::Ball&) { not_of_a_wall(); },
                              [](const colliders::ConvexPart&) { not_of_a_wall(); }},
                   collider.shape);
    }
}

}  // namespace

void list_kinds(const Scene& scene, std::vector<Kind>& kinds) {
    double smallest = infinity;
    double largest_movable = 0;
    for (const BodyKind& kind : scene.kinds) {
        if (kind.radius > 0) smallest = std::min(smallest, kind.radius);
        if (!kind.is_static) largest_movable = std::max(largest_movable, kind.radius);
    }
    // A point borrows its size from the others, or from the default ball.
    const double size_of_point = smallest < infinity ? smallest : BodyKind{}.radius;

    kinds.clear();
    for (const BodyKind& kind : scene.kinds) {
        kinds.push_back(kind_of_body(kind, scene.dimensions(), size_of_point));
    }
    add_walls(scene, 4 * std::max(largest_movable, size_of_point), kinds);
}

}  // namespace carom::step
