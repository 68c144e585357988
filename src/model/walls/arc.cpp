#include <algorithm>
#include <cmath>

#include "carom/math/constants.hpp"
#include "carom/model/walls/wall_types.hpp"

namespace carom::walls {
namespace {

constexpr double whole_turn_deg = 360;

/// Whether two angles are a whole turn apart, but for the rounding of each.
bool spans_whole_turn(double from_deg, double to_deg) {
    const double rounding = 4 * epsilon * std::max(std::abs(from_deg), std::abs(to_deg));
    return std::abs(to_deg - from_deg - whole_turn_deg) <= rounding;
}

}  // namespace

Arc Arc::between(Vec3 center, double radius, double from_deg, double to_deg) {
    return {horizontal(center),
            radius,
            from_deg / 180 * pi,
            spans_whole_turn(from_deg, to_deg) ? 2 * pi : (to_deg - from_deg) / 180 * pi,
            {from_deg, to_deg},
            {direction_degrees(from_deg), direction_degrees(to_deg)}};
}

bool Arc::is_whole() const { return sweep == 2 * pi; }

std::array<Vec3, 2> Arc::ends() const {
    return {center + radius * end_directions[0], center + radius * end_directions[1]};
}

bool Arc::holds(Vec3 direction) const {
    const bool past_start = cross(end_directions[0], direction).z >= 0;
    const bool before_end = cross(direction, end_directions[1]).z >= 0;
    return sweep <= pi ? past_start && before_end : past_start || before_end || is_whole();
}

Vec3 Arc::nearest_to(Vec3 point) const {
    const Vec3 outward = horizontal(point - center);
    if (outward != Vec3{} && holds(outward)) return center + radius * unit(outward);
    return ends()[dot(outward, end_directions[0]) >= dot(outward, end_directions[1]) ? 0 : 1];
}

std::optional<WallShape> build(const ArcSpec& arc, Draft& draft, const KeyPath& path) {
    using assembly::Range;
    assembly::Checker& check = draft.check;
    const std::size_t problems_before = check.problem_count();

    // It stands upright, so in 3D its centre needs no z.
    const VectorSpec full = VectorSpec::of(arc.center.value(), draft.scene.dimensions());
    check.required(arc.center.count() == 2 ? full : arc.center, path / "center");
    check.required(arc.radius, Range::positive, path / "radius");
    check.required(arc.from_deg, Range::any, path / "from_deg");
    check.required(arc.to_deg, Range::any, path / "to_deg");
    if (check.problem_count() > problems_before) return std::nullopt;

    // From 270 to 90 is the half that holds +x.
    const double from = *arc.from_deg;
    const double to = *arc.to_deg < from ? *arc.to_deg + whole_turn_deg : *arc.to_deg;
    if (to > from && (to - from <= whole_turn_deg || spans_whole_turn(from, to)))
        return Arc::between(arc.center.value(), *arc.radius, from, to);
    check.fail(path / "to_deg",
               "an arc runs from +x towards +y, through more than 0 degrees and at most 360, but "
               "this one goes from " +
                   number_text(from) + " to " + number_text(*arc.to_deg));
    return std::nullopt;
}

void cut(const Arc& arc, const AddCollider& add) { add(arc); }

Arc moved(const Arc& arc, const Drive& drive, double t) {
    const double turn = std::fmod(drive.spin.z * t, 2 * pi) / pi * 180;
    const double from = arc.ends_deg[0] + turn;
    const double to = arc.is_whole() ? from + whole_turn_deg : arc.ends_deg[1] + turn;
    return Arc::between(drive.place(arc.center, t), arc.radius, from, to);
}

WallTypeSpec spec_of(const Arc& arc, int dimensions) {
    return ArcSpec{VectorSpec::of(arc.center, dimensions), arc.radius, arc.ends_deg[0],
                   arc.ends_deg[1]};
}

DimensionHint dimension_hint(const ArcSpec& arc) {
    return {"center", arc.center.count() == 3 ? 3 : 0};  // two numbers suit 3D as well
}

}  // namespace carom::walls
