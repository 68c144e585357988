#include "carom/model/assembly/body_keys.hpp"

#include "carom/model/assembly/shape_check.hpp"

namespace carom::assembly {

Quaternion rotation_of(const OrientationSpec& orientation) {
    if (const auto* about = std::get_if<AxisAngle>(&orientation))
        return rotation_degrees(about->axis.value(), about->angle_deg);
    const auto* turn = std::get_if<Quaternion>(&orientation);
    return turn != nullptr ? unit(*turn) : Quaternion{};
}

Vec3 scale_by_axis(const VectorSpec& scale, int dimensions) {
    if (!scale) return {1, 1, 1};
    const auto [x, y, z] = scale.value();
    return scale.count() == 1 ? Vec3{z, z, z} : Vec3{x, y, dimensions == 2 ? x : z};
}

void check_orientation(Checker& check, const OrientationSpec& orientation, int dimensions,
                       const KeyPath& path) {
    if (std::holds_alternative<RandomOrientation>(orientation)) return;
    Vec3 axis;
    double real = 0;
    if (const auto* turn = std::get_if<AxisAngle>(&orientation)) {
        axis = turn->axis.value();
        check.number(turn->angle_deg, Range::any, path);
        if (turn->axis.count() != 3) check.fail(path, "needs an axis of three numbers");
    } else {
        const auto [w, x, y, z] = std::get<Quaternion>(orientation);
        axis = {x, y, z};
        real = w;
    }
    if (!check.number(length(axis) + std::abs(real), Range::any, path)) return;
    if (length_squared(axis) + real * real == 0) check.fail(path, "must not be all zeros");
    if (dimensions == 2 && horizontal(axis) != Vec3{}) {
        check.wrong_dimensions(path, "turns the body out of the xy plane");
    }
}

void check_scale(Checker& check, const VectorSpec& scale, int dimensions, const KeyPath& path,
                 Mirroring mirroring) {
    const auto check_factor = [&](double factor) {
        return check.number(mirroring == Mirroring::allowed ? std::abs(factor) : factor,
                            Range::positive, path);
    };
    if (scale.count() == 1) {
        check_factor(scale.value().z);
    } else if (check.vector(scale, path)) {
        for (int axis = 0; axis < dimensions; ++axis) {
            if (!check_factor(scale.value()[axis])) return;
        }
    }
}

VectorSpec BodyKeys::vector(VectorSpec BodySpec::*key) const {
    VectorSpec result;
    for (int layer = 0; layer < count_; ++layer) result = (layers_[layer]->*key).over(result);
    return result;
}

Vec3 BodyKeys::scale(int dimensions) const {
    return scale_by_axis(find(&BodySpec::scale).value_or({}), dimensions);
}

std::optional<double> BodyKeys::ball_radius(int dimensions) const {
    const BodySpec& size = topmost(&BodySpec::radius, &BodySpec::shape);
    const auto* sphere = size.shape ? std::get_if<shapes::Sphere>(&*size.shape) : nullptr;
    const auto [x, y, z] = scale(dimensions);
    if ((size.shape && sphere == nullptr) || x != y || x != z) return std::nullopt;
    return std::abs(x) *
           (sphere != nullptr ? sphere->radius : size.radius.value_or(BodyKind{}.radius));
}

Material BodyKeys::material() const {
    Material result;
    for (int layer = 0; layer < count_; ++layer) result = with_material(result, *layers_[layer]);
    return result;
}

Quaternion BodyKeys::orientation() const {
    const BodySpec& turn = topmost(&BodySpec::angle_deg, &BodySpec::orientation);
    if (turn.angle_deg && *turn.angle_deg != random_angle)
        return rotation_degrees(unit_z, *turn.angle_deg);
    return turn.orientation ? rotation_of(*turn.orientation) : Quaternion{};
}

RandomTurn BodyKeys::random_turn(int dimensions) const {
    const BodySpec& turn = topmost(&BodySpec::angle_deg, &BodySpec::orientation);
    if (turn.angle_deg && *turn.angle_deg == random_angle) return RandomTurn::about_z;
    if (!turn.orientation || !std::holds_alternative<RandomOrientation>(*turn.orientation))
        return RandomTurn::none;
    return dimensions == 2 ? RandomTurn::about_z : RandomTurn::any;
}

MotionSpec BodyKeys::motion() const {
    MotionSpec result;
    for (int layer = 0; layer < count_; ++layer) {
        const Rare<MotionSpec>& given = layers_[layer]->motion;
        if (!given) continue;
        result.velocity = given->velocity.over(result.velocity);
        result.spin = given->spin.over(result.spin);
        result.center = given->center.over(result.center);
        if (!given->oscillation) continue;
        const OscillationSpec below = result.oscillation.value_or(OscillationSpec{});
        OscillationSpec& shake = result.oscillation.emplace(*given->oscillation);
        shake.amplitude = shake.amplitude.over(below.amplitude);
        if (!shake.frequency) shake.frequency = below.frequency;
        if (!shake.phase_deg) shake.phase_deg = below.phase_deg;
    }
    return result;
}

const BodySpec& BodyKeys::nothing() {
    static const BodySpec empty;
    return empty;
}

bool check_keys(Checker& check, const BodySpec& body, int dimensions, const KeyPath& path) {
    const std::size_t problems_before = check.problem_count();
    if (body.position) check.vector(body.position, path / "position");
    if (body.velocity) check.vector(body.velocity, path / "velocity");
    if (body.spin) check.spin(body.spin, path / "spin");
    check.if_given(body.radius, Range::positive, path / "radius");
    if (body.angle_deg && *body.angle_deg != random_angle)
        check.number(*body.angle_deg, Range::any, path / "angle_deg");
    check.if_given(body.mass, Range::positive, path / "mass");
    check.if_given(body.density, Range::positive, path / "density");
    check.if_given(body.young_modulus, Range::positive, path / "young_modulus");
    if (body.poisson_ratio && !(*body.poisson_ratio > -1 && *body.poisson_ratio <= 0.5)) {
        check.fail(path / "poisson_ratio",
                   "must be above -1 and at most 0.5, not " + number_text(*body.poisson_ratio));
    }
    check.material(given_material(body), path);
    if (body.shape) check_shape(check, *body.shape, dimensions, path);
    if (body.orientation) {
        check_orientation(check, *body.orientation, dimensions, path / "orientation");
    }
    if (body.surface_velocity) check.vector(*body.surface_velocity, path / "surface_velocity");
    if (body.scale) {
        // A shape that is given elsewhere is looked at when the body is made.
        const bool may_be_concave = body.shape ? !is_convex(*body.shape) : !body.radius;
        check_scale(check, *body.scale, dimensions, path / "scale",
                    may_be_concave ? Mirroring::allowed : Mirroring::refused);
    }

    if (body.radius && body.shape) check.fail(path / "shape", "give radius or shape, not both");
    if (body.mass && body.density) check.fail(path / "density", "give mass or density, not both");
    if (body.angle_deg && body.orientation) {
        check.fail(path / "orientation", "give angle_deg or orientation, not both");
    }
    return check.problem_count() == problems_before;
}

}  // namespace carom::assembly
