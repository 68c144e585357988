#include "carom/geometry/convex.hpp"

#include <stdexcept>

#include "carom/geometry/shapes/core.hpp"
#include "carom/geometry/shapes/moments.hpp"
#include "carom/math/constants.hpp"

namespace carom {

namespace {

/// A map keeps spheres round if it stretches all directions alike to within this, which covers the
/// rounding in a rotation matrix.
constexpr double roundness_tolerance = 32 * epsilon;

/// A bound on the square of the most that `map` stretches a vector, by Gershgorin's theorem on
/// L^T L and L L^T. It is exact if the rows or the columns are at right angles.
double squared_stretch_bound(const Mat3& map) {
    const auto bound = [](const Mat3& gram) {
        return largest_magnitude(magnitudes(gram.x) + magnitudes(gram.y) + magnitudes(gram.z));
    };
    return std::min(bound(transpose(map) * map), bound(map * transpose(map)));
}

/// The factor by which `map` scales, if it does so evenly.
std::optional<double> even_scale(const Mat3& map, int dimensions) {
    const Mat3 gram = map * transpose(map);
    const double squared = gram.x.x;
    const Mat3 error = gram - diagonal({squared, squared, dimensions == 3 ? squared : 0});
    const double worst = std::max(
        {largest_magnitude(error.x), largest_magnitude(error.y), largest_magnitude(error.z)});
    if (worst > roundness_tolerance * squared) return std::nullopt;
    return std::sqrt(squared);
}

/// An end is the image E u of the unit ball at some offset o, and |o + E u|^2 is at most
/// |o|^2 + 2 |E^T o| + |E|^2.
double radius_about(const cores::Spindle& spindle, Vec3 center) {
    double squared = 0;
    for (const auto& [z, radius] : spindle.ends) {
        const Mat3 end =
            spindle.map.value_or(identity) * diagonal(spindle.radial({radius, radius, radius}));
        const Vec3 offset = spindle.mapped({0, 0, z}) - center;
        squared = std::max(squared, length_squared(offset) + squared_stretch_bound(end) +
                                        2 * length(transpose_times(end, offset)));
    }
    return std::sqrt(squared);
}

double radius_about(const Convex::Core& core, Vec3 center) {
    if (const auto* spindle = std::get_if<cores::Spindle>(&core.form)) {
        return radius_about(*spindle, center);
    }
    double squared = 0;
    for (const Vec3& vertex : core.polytope->vertices) {
        squared = std::max(squared, length_squared(vertex - center));
    }
    return std::sqrt(squared);
}

/// Turns each kind of shape into a core, its rounding and its mass properties.
class CoreMaker {
public:
    Convex::Core core;
    double rounding = 0;

    CoreMaker(int dimensions, const Mat3& map)
        : dimensions_(dimensions),
          map_(dimensions == 3 ? map : Mat3{horizontal(map.x), horizontal(map.y), {}}) {}

    void operator()(const shapes::Point& /*point*/) { make_box({}); }
    void operator()(const shapes::Box& box) { make_box(box.size / 2); }
    void operator()(const shapes::Hull& hull) { make_hull(hull.points); }
    void operator()(const shapes::Sphere& sphere) { make_balls(sphere.radius, sphere.radius, 0); }

    void operator()(const shapes::Capsule& capsule) {
        make_balls(capsule.radius, capsule.radius, capsule.length / 2);
    }

    void operator()(const shapes::TaperedCapsule& capsule) {
        make_balls(capsule.lower_radius, capsule.upper_radius, capsule.length / 2);
    }

    void operator()(const shapes::Cylinder& cylinder) {
        make_discs(cylinder.radius, cylinder.radius, cylinder.length / 2);
    }

    void operator()(const shapes::Cone& cone) { make_discs(cone.radius, 0, cone.length / 2); }

    void operator()(const shapes::Ellipsoid& ellipsoid) {
        map_ = map_ * diagonal(ellipsoid.radii);
        make_balls(1, 1, 0);
    }

    void operator()(const shapes::Compound& /*compound*/) { refuse(); }
    void operator()(const shapes::Polygon& /*polygon*/) { refuse(); }
    void operator()(const shapes::MeshSolid& /*mesh*/) { refuse(); }

private:
    static void refuse() {
        throw std::invalid_argument("a shape that may be concave is no Convex");
    }

    void set_polytope(std::vector<Vec3> points) {
        for (Vec3& point : points) point = map_ * point;
        core.polytope = convex_hull(points, dimensions_);
        core.mass = mass_of(*core.polytope, dimensions_);
    }

    void make_hull(std::vector<Vec3> points) {
        set_polytope(std::move(points));
        core.form = cores::Hull(core.polytope->vertices);
    }

    void make_box(Vec3 half) {
        std::vector<Vec3> corners;
        for (const double x : {-half.x, half.x}) {
            for (const double y : {-half.y, half.y}) {
                for (const double z : {-half.z, half.z}) corners.push_back({x, y, z});
            }
        }
        const Mat3 edges = map_ * diagonal(half);
        const Vec3 along_axes{edges.x.x, edges.y.y, edges.z.z};
        if (edges != diagonal(along_axes)) return make_hull(std::move(corners));
        set_polytope(std::move(corners));
        core.form = cores::Box{magnitudes(along_axes)};
        core.is_segment = core.polytope->rank <= 1;
    }

    /// In 2D a spindle is seen from the side, with its axis along x.
    [[nodiscard]] cores::Spindle spindle(double lower, double upper, double half,
                                         bool has_discs) const {
        const Mat3 map = dimensions_ == 3 ? map_ : map_ * Mat3{unit_z, unit_x, {}};
        return {{{{-half, lower}, {half, upper}}},
                has_discs,
                map == identity ? std::nullopt : std::optional(map)};
    }

    void make_discs(double lower, double upper, double half) {
        if (dimensions_ == 2) {
            return make_hull({{-half, -lower}, {-half, lower}, {half, -upper}, {half, upper}});
        }
        core.form = spindle(lower, upper, half, true);
        core.is_cylinder = lower == upper && lower > 0 && map_ == identity;
        core.mass = mass_of(spindle(lower, upper, half, true), dimensions_);
    }

    /// While the balls stay round, the smaller radius comes off both as rounding.
    void make_balls(double lower, double upper, double half) {
        const std::optional<double> scale = even_scale(map_, dimensions_);
        const double shared = scale ? std::min(lower, upper) : 0;
        rounding = shared * scale.value_or(0);
        if (lower == shared && upper == shared) {
            make_box(dimensions_ == 3 ? half * unit_z : half * unit_x);
        } else {
            core.form = spindle(lower - shared, upper - shared, half, false);
        }
        core.mass = mass_of(spindle(lower, upper, half, false), dimensions_);
    }

    int dimensions_;
    Mat3 map_;
};

BoundingBox box_around(const Convex::Core& core, const Pose& pose, int dimensions, double margin) {
    const std::array rows{pose.rotation.x, pose.rotation.y, pose.rotation.z};
    BoundingBox box{pose.position, pose.position};
    for (int axis = 0; axis < dimensions; ++axis) {
        box.min[axis] += dot(rows[axis], core.support(-rows[axis])) - margin;
        box.max[axis] += dot(rows[axis], core.support(rows[axis])) + margin;
    }
    return box;
}

void find_bounds(Convex::Core& core, int dimensions) {
    const BoundingBox box = box_around(core, {}, dimensions, 0);
    core.center = (box.min + box.max) / 2;
    core.half_size = (box.max - box.min) / 2;
    core.radius = radius_about(core, core.center);
    if (core.is_segment) core.inner_radius = 0;
    if (core.is_cylinder) core.inner_radius = std::min(core.half_size.x, core.half_size.z);
    if (!core.polytope || core.polytope->rank < dimensions) return;

    constexpr double bend_allowance = 1e-5;  // merged faces are not quite flat
    core.inner_radius = infinity;
    for (const Polytope::Face& face : core.polytope->faces) {
        const double clearance = face.offset - dot(face.normal, core.center);
        core.inner_radius = std::min(core.inner_radius, clearance - bend_allowance * core.radius);
    }
    if (core.inner_radius < 0) core.inner_radius = -infinity;
}

void list_faces_at_vertices(Convex::Core& core) {
    core.faces_at.resize(core.polytope->vertices.size());
    for (std::uint32_t face = 0; face < core.polytope->faces.size(); ++face) {
        for (const std::uint32_t corner : core.polytope->faces[face].corners) {
            core.faces_at[corner].push_back(face);
        }
    }
}

}  // namespace

Convex::Convex(const Shape& shape, int dimensions, const Mat3& map) : dimensions_(dimensions) {
    CoreMaker maker(dimensions, map);
    std::visit(maker, shape);
    find_bounds(maker.core, dimensions);
    if (maker.core.polytope) list_faces_at_vertices(maker.core);
    core_ = std::make_shared<const Core>(std::move(maker.core));
    rounding_ = maker.rounding;
}

Vec3 Convex::core_support(Vec3 direction) const { return core_->support(direction); }

Vec3 Convex::support(Vec3 direction) const {
    return core_support(direction) + rounding_ * unit(direction);
}

const Polytope* Convex::polytope() const { return core_->polytope ? &*core_->polytope : nullptr; }

double Convex::bounding_radius(Vec3 center) const {
    return radius_about(*core_, center) + rounding_;
}

BoundingBox Convex::bounding_box(const Pose& pose) const {
    return box_around(*core_, pose, dimensions_, rounding_);
}

MassProperties Convex::mass_properties() const { return core_->mass; }

}  // namespace carom
