#include "carom/geometry/composite.hpp"

#include <algorithm>
#include <utility>

#include "carom/geometry/mesh/winding.hpp"
#include "carom/geometry/shapes/moments.hpp"
#include "carom/geometry/shapes/polygon.hpp"

namespace carom {
namespace {

/// Where a shape lies within the whole: mapped, and then placed. The two are kept apart so that a
/// turned box or cylinder stays one, with its quicker queries.
struct Placement {
    Mat3 map;
    Pose pose;
    std::optional<double> density;

    /// M R = R (R^T M R), and an even scale commutes with any rotation.
    [[nodiscard]] Placement of(const shapes::Part& part) const {
        const Mat3 turn = to_matrix(part.rotation());
        const Mat3 turned_map = map * turn == turn * map ? map : transpose(turn) * map * turn;
        return {turned_map * diagonal(part.scale), composed(pose, {map * part.position, turn}),
                part.density ? part.density : density};
    }
};

/// Half way through the solid along x, from the triangle that shows the most area towards -x.
Vec3 point_within(const TriangleMesh& mesh) {
    Vec3 entry = mesh.points()[0];
    std::uint32_t entered = 0;
    double largest = 0;
    for (std::uint32_t triangle = 0; triangle < mesh.triangles().size(); ++triangle) {
        const auto [a, b, c] = mesh.corners(triangle);
        const double shown = -cross(b - a, c - a).x;
        if (shown <= largest) continue;
        largest = shown;
        entered = triangle;
        entry = (a + b + c) / 3;
    }
    double way = infinity;
    mesh.tree().for_each_in(ray_box(entry), [&](std::uint32_t triangle) {
        const std::array<Vec3, 3> corners = mesh.corners(triangle);
        const Vec3 normal = mesh.normal(triangle);
        if (triangle == entered || normal.x <= 0 || ray_crossing(corners, entry) == 0) return;
        way = std::min(way, dot(normal, corners[0] - entry) / normal.x);
    });
    return way < infinity ? entry + way / 2 * unit_x : entry;
}

}  // namespace

class Composite::Builder {
public:
    explicit Builder(Composite& whole) : whole_(whole) {}

    void add(const Shape& shape, const Placement& place) {
        if (const auto* compound = std::get_if<shapes::Compound>(&shape)) {
            for (const shapes::Part& part : compound->parts) add(part.shape, place.of(part));
        } else if (const auto* polygon = std::get_if<shapes::Polygon>(&shape)) {
            add_polygon(*polygon, place);
        } else if (const auto* solid = std::get_if<shapes::MeshSolid>(&shape)) {
            add_mesh(solid->mesh.surface(), place.of(solid->placement()));
        } else {
            add_part({Convex(shape, whole_.dimensions_, place.map), place.pose}, place.density);
        }
    }

    void weigh() {
        whole_.mass_properties_ = combined(lumps_);
        if (!has_density_) return;
        whole_.mass_ = 0;
        for (const Lump& lump : lumps_) *whole_.mass_ += lump.density * lump.properties.volume;
    }

private:
    void add_lump(const MassProperties& properties, std::optional<double> density) {
        lumps_.push_back({properties, density.value_or(1)});
        has_density_ = has_density_ || density;
    }

    void add_part(ConvexPart part, std::optional<double> density) {
        const auto [volume, center, covariance] = part.convex.mass_properties();
        const Mat3& turn = part.pose.rotation;
        add_lump({volume, part.pose.to_world(center), turn * covariance * transpose(turn)},
                 density);
        whole_.parts_.push_back(std::move(part));
    }

    /// It is cut as it was given, since a map may flatten it.
    void add_polygon(const shapes::Polygon& polygon, const Placement& place) {
        const auto in_whole = [&](std::vector<Vec3> corners) {
            for (Vec3& corner : corners)
                corner = horizontal(place.pose.to_world(place.map * corner));
            return corners;
        };
        const std::vector<Vec3> outline = anticlockwise(polygon.points);
        for (std::vector<Vec3>& piece : convex_pieces(outline)) {
            add_part({Convex(shapes::Hull{in_whole(std::move(piece))}, 2), {}}, place.density);
        }
        whole_.outlines_.push_back(anticlockwise(in_whole(outline)));
    }

    void add_mesh(std::shared_ptr<const TriangleMesh> mesh, const Placement& place) {
        const Mat3 map = place.pose.rotation * place.map;
        if (map != identity || place.pose.position != Vec3{}) {
            mesh = std::make_shared<const TriangleMesh>(mesh->mapped(map, place.pose.position));
        }
        add_lump(mesh->mass_properties(), place.density);
        whole_.inner_points_.push_back(point_within(*mesh));
        whole_.meshes_.push_back(std::move(mesh));
    }

    Composite& whole_;
    std::vector<Lump> lumps_;
    bool has_density_ = false;
};

Composite::Composite(const Shape& shape, int dimensions, const Mat3& map)
    : dimensions_(dimensions) {
    if (is_convex(shape)) {
        *this = Composite(Convex(shape, dimensions, map));
        return;
    }
    Builder builder(*this);
    builder.add(shape,
                {dimensions == 3 ? map : Mat3{horizontal(map.x), horizontal(map.y), unit_z}});
    builder.weigh();
    plant_tree();
}

Composite::Composite(Convex convex)
    : mass_properties_(convex.mass_properties()),
      dimensions_(convex.dimensions()),
      is_convex_(true) {
    parts_.push_back({std::move(convex), {}});
    plant_tree();
}

Composite Composite::surface(std::shared_ptr<const TriangleMesh> mesh) {
    Composite sheet;
    sheet.meshes_.push_back(std::move(mesh));
    return sheet;
}

void Composite::plant_tree() {
    std::vector<BoundingBox> boxes;
    boxes.reserve(parts_.size());
    for (const auto& [convex, pose] : parts_) boxes.push_back(convex.bounding_box(pose));
    tree_ = BoxTree(boxes);
}

Vec3 Composite::support(Vec3 direction) const {
    if (is_convex_) return parts_[0].convex.support(direction);
    std::optional<Vec3> best;
    const auto take = [&](Vec3 point) {
        if (!best || dot(direction, point) > dot(direction, *best)) best = point;
        return -dot(direction, *best);
    };
    tree_.nearest_first(
        [&](const BoundingBox& box) { return -dot(direction, corner_towards(box, direction)); },
        [&](std::uint32_t item) {
            const auto& [convex, pose] = parts_[item];
            return take(pose.to_world(convex.support(transpose_times(pose.rotation, direction))));
        });
    for (const auto& mesh : meshes_) take(mesh->support(direction));
    return *best;
}

double Composite::bounding_radius(Vec3 center) const {
    double radius = 0;
    for (const auto& [convex, pose] : parts_) {
        radius = std::max(radius, convex.bounding_radius(pose.to_local(center)));
    }
    for (const auto& mesh : meshes_) {
        for (const Vec3& point : mesh->points()) radius = std::max(radius, length(point - center));
    }
    return radius;
}

BoundingBox Composite::bounding_box(const Pose& pose) const {
    if (is_convex_) return parts_[0].convex.bounding_box(pose);
    const std::array rows{pose.rotation.x, pose.rotation.y, pose.rotation.z};
    BoundingBox box{pose.position, pose.position};
    for (int axis = 0; axis < dimensions_; ++axis) {
        box.min[axis] += dot(rows[axis], support(-rows[axis]));
        box.max[axis] += dot(rows[axis], support(rows[axis]));
    }
    return box;
}

}  // namespace carom
