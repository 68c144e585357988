#include "carom/model/assembly/shape_check.hpp"

#include "carom/model/assembly/body_keys.hpp"
#include "carom/model/shape_faults.hpp"

namespace carom::assembly {
namespace {

/// Checks the sizes of a shape.
struct ShapeCheck {
    Checker& check;
    int dimensions;
    KeyPath path;        ///< of the body or part that has the shape
    double stretch = 1;  ///< the product of the scales of the parts that it lies in

    void size(double value, const char* key, Range range = Range::positive) const {
        check.number(value, range, path / key);
    }

    void sizes(Vec3 values, const char* key) const {
        if (dimensions == 2 && values.z != 0) {
            check.wrong_dimensions(path / key, "has 3 numbers");
        }
        for (int axis = 0; axis < dimensions; ++axis) {
            if (!check.number(values[axis], Range::positive, path / key)) return;
        }
    }

    void operator()(const shapes::Point& /*has no size*/) const {}
    void operator()(const shapes::Sphere& sphere) const { size(sphere.radius, "shape.radius"); }
    void operator()(const shapes::Box& box) const { sizes(box.size, "shape.size"); }
    void operator()(const shapes::Ellipsoid& shape) const { sizes(shape.radii, "shape.radii"); }

    void operator()(const shapes::Hull& hull) const {
        if (hull.points.empty()) check.fail(path / "shape.points", "needs at least one point");
        corners(hull.points);
    }

    void corners(const std::vector<Vec3>& given) const {
        const KeyPath points = path / "shape.points";
        for (const Vec3 point : given) {
            if (dimensions == 2 && point.z != 0) {
                check.wrong_dimensions(points, "has a point off the xy plane");
                return;
            }
            if (!check.vector(VectorSpec::of(point, dimensions), points)) return;
        }
    }

    void operator()(const shapes::Capsule& capsule) const {
        size(capsule.radius, "shape.radius");
        size(capsule.length, "shape.length", Range::not_negative);
    }

    void operator()(const shapes::TaperedCapsule& capsule) const {
        const auto [smaller, larger] = std::minmax(capsule.lower_radius, capsule.upper_radius);
        size(smaller, "shape.radii", Range::not_negative);
        size(larger, "shape.radii");
        size(capsule.length, "shape.length", Range::not_negative);
    }

    void operator()(const shapes::Cylinder& cylinder) const {
        size(cylinder.radius, "shape.radius");
        size(cylinder.length, "shape.length");
    }

    void operator()(const shapes::Cone& cone) const {
        size(cone.radius, "shape.radius");
        size(cone.length, "shape.length");
    }

    void operator()(const shapes::Polygon& polygon) const {
        if (dimensions == 2) return corners(polygon.points);
        check.wrong_dimensions(path / "shape", "is a polygon");
    }

    /// A mesh checks its own points.
    void operator()(const shapes::MeshSolid& solid) const {
        if (dimensions == 2) {
            check.wrong_dimensions(path / "shape", "is a mesh");
            return;
        }
        const std::string shape = (path / "shape").text();
        ShapeCheck{check, dimensions, shape.c_str(), stretch}.part(solid.placement());
    }

    void operator()(const shapes::Compound& compound) const {
        for (std::size_t index = 0; index < compound.parts.size(); ++index) {
            const std::string list = (path / "shape.parts").text();
            ShapeCheck{check, dimensions, {list.c_str(), index}, stretch}.part(
                compound.parts[index]);
        }
    }

    void part(const shapes::Part& given) {
        if (dimensions == 2 && given.position.z != 0) {
            check.wrong_dimensions(path / "position", "has 3 numbers");
        }
        check.vector(VectorSpec::of(given.position, dimensions), path / "position");
        check.if_given(given.angle_deg, Range::any, path / "angle_deg");
        if (given.orientation) orientation(*given.orientation);
        if (given.orientation && given.angle_deg) {
            check.fail(path / "orientation", "give angle_deg or orientation, not both");
        }
        check.if_given(given.density, Range::not_negative, path / "density");

        const std::size_t problems_before = check.problem_count();
        check_scale(check, VectorSpec::of(given.scale, dimensions), dimensions, path / "scale",
                    Mirroring::allowed);
        if (check.problem_count() > problems_before) return;
        stretch *= largest_magnitude(dimensions == 2 ? horizontal(given.scale) : given.scale);
        if (check.number(stretch, Range::positive, path / "scale")) std::visit(*this, given.shape);
    }

    void orientation(const shapes::Orientation& given) const {
        const auto* turn = std::get_if<shapes::Turn>(&given);
        check_orientation(check,
                          turn != nullptr ? OrientationSpec(AxisAngle{turn->axis, turn->angle_deg})
                                          : OrientationSpec(std::get<Quaternion>(given)),
                          dimensions, path / "orientation");
    }
};

}  // namespace

void check_shape(Checker& check, const Shape& shape, int dimensions, const KeyPath& path) {
    const std::size_t problems_before = check.problem_count();
    std::visit(ShapeCheck{check, dimensions, path}, shape);
    if (is_convex(shape) || check.problem_count() > problems_before) return;
    for (const Problem& fault : faults_of_solid(shape, (path / "shape").text())) {
        check.fail(fault.path.c_str(), fault.message);
    }
}

}  // namespace carom::assembly
