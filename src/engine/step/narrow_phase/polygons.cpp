#include "carom/engine/step/narrow_phase/polygons.hpp"

namespace carom::step {
namespace {

using PolygonSides = std::span<const PolygonSide>;

Vec2 turn_by(const Mat3& rotation, Vec2 v) {
    return {dot(Vec2::of(rotation.x), v), dot(Vec2::of(rotation.y), v)};
}

Vec2 turn_back(const Mat3& rotation, Vec2 v) {
    return v.x * Vec2::of(rotation.x) + v.y * Vec2::of(rotation.y);
}

/// The first side whose corner, or whose normal, is farthest along `direction`.
std::size_t farthest_by(PolygonSides sides, Vec2 PolygonSide::*part, Vec2 direction) {
    std::size_t best = 0;
    double height = dot(sides[0].*part, direction);
    for (std::size_t index = 1; index < sides.size(); ++index) {
        const double here = dot(sides[index].*part, direction);
        best = here > height ? index : best;
        height = std::max(height, here);
    }
    return best;
}

/// One side, with both its ends.
struct Stretch {
    Vec2 from;
    Vec2 to;
    Vec2 normal;

    Stretch(PolygonSides sides, std::size_t index)
        : from(sides[index].corner),
          to(sides[index + 1 < sides.size() ? index + 1 : 0].corner),
          normal(sides[index].normal) {}

    [[nodiscard]] double height_of(Vec2 point) const { return dot(normal, point - from); }

    /// The end that a point lies beyond, if it is not over the side.
    [[nodiscard]] std::optional<Vec2> end_passed_by(Vec2 point) const {
        if (dot(point - from, to - from) < 0) return from;
        if (dot(point - to, to - from) > 0) return to;
        return std::nullopt;
    }
};

struct SeparatingSide {
    std::size_t index = 0;
    double gap = -infinity;
};

/// The side of `own` above which the lowest corner of `other` stands highest.
SeparatingSide best_side(PolygonSides own, PolygonSides other) {
    SeparatingSide best;
    for (std::size_t index = 0; index < own.size(); ++index) {
        const Vec2 normal = own[index].normal;
        double lowest = infinity;
        for (const PolygonSide& side : other) lowest = std::min(lowest, dot(normal, side.corner));
        const double gap = lowest - dot(normal, own[index].corner);
        if (gap > best.gap) best = {index, gap};
    }
    return best;
}

struct NearestOnSide {
    double gap;
    Vec2 normal;  ///< leaves the reference
    Vec2 point;   ///< on the reference
};

/// The sides of the Minkowski difference are those of the two polygons, and its nearest point to
/// the origin is on the one that the origin stands highest above. That is the reference, slid along
/// the other polygon's lowest corner or, if the two are parallel, along its facing side.
NearestOnSide nearest_to_side(const Stretch& reference, PolygonSides other) {
    const Stretch facing(other, farthest_by(other, &PolygonSide::normal, -1 * reference.normal));
    const double from_height = reference.height_of(facing.from);
    const double to_height = reference.height_of(facing.to);
    const double gap = std::min(from_height, to_height);
    const Vec2 lowest = from_height <= to_height ? facing.from : facing.to;
    const std::optional<Vec2> end = reference.end_passed_by(lowest);
    if (!end) return {gap, reference.normal, lowest - gap * reference.normal};

    const std::optional<Vec2> corner = facing.end_passed_by(*end);
    if (!corner) return {facing.height_of(*end), -1 * facing.normal, *end};
    const double distance = length((*corner - *end).in_space());
    if (gap <= 0 || distance == 0) return {gap, reference.normal, *end};
    return {distance, 1 / distance * (*corner - *end), *end};
}

}  // namespace

Vec3 farthest_corner(PolygonSides sides, const Mat3& rotation, Vec3 direction) {
    const Vec2 local = turn_back(rotation, Vec2::of(direction));
    return turn_by(rotation, sides[farthest_by(sides, &PolygonSide::corner, local)].corner)
        .in_space();
}

void find_facing_side(PolygonSides sides, const Pose& pose, Vec3 direction, Outline& outline) {
    const Vec2 local = turn_back(pose.rotation, Vec2::of(direction));
    const Stretch side(sides, farthest_by(sides, &PolygonSide::normal, local));
    outline.points.resize(2);
    outline.points[0] = pose.position + turn_by(pose.rotation, side.from).in_space();
    outline.points[1] = pose.position + turn_by(pose.rotation, side.to).in_space();
    outline.normal = turn_by(pose.rotation, side.normal).in_space();
}

/// In a's axes.
[[gnu::flatten]] Gap gap_of_polygons(const PosedPair& shapes, Vec3 move) {
    const PolygonSides a = shapes.a.sides;
    const auto into_a = [&](Vec2 v) { return turn_back(shapes.rotation_a, v); };
    const Vec2 origin = into_a(Vec2::of(shapes.offset + move));
    const Vec2 x_axis = into_a(turn_by(shapes.rotation_b, {1, 0}));
    const Vec2 y_axis = into_a(turn_by(shapes.rotation_b, {0, 1}));
    thread_local std::array<PolygonSide, most_sides> placed;
    const PolygonSides b(placed.data(), shapes.b.sides.size());
    std::ranges::transform(shapes.b.sides, placed.begin(), [&](const PolygonSide& side) {
        return PolygonSide{origin + (side.corner.x * x_axis + side.corner.y * y_axis),
                           side.normal.x * x_axis + side.normal.y * y_axis};
    });

    const SeparatingSide of_a = best_side(a, b);
    const SeparatingSide of_b = best_side(b, a);
    NearestOnSide nearest = of_a.gap >= of_b.gap ? nearest_to_side({a, of_a.index}, b)
                                                 : nearest_to_side({b, of_b.index}, a);
    if (of_a.gap < of_b.gap)
        nearest = {nearest.gap, -1 * nearest.normal, nearest.point + nearest.gap * nearest.normal};
    return {nearest.gap, turn_by(shapes.rotation_a, nearest.normal).in_space(),
            turn_by(shapes.rotation_a, nearest.point).in_space()};
}

}  // namespace carom::step
