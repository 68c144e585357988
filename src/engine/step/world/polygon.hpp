#pragma once

#include <vector>

#include "carom/geometry/convex.hpp"

namespace carom::step {

struct Vec2 {
    double x = 0;
    double y = 0;

    [[nodiscard]] static constexpr Vec2 of(Vec3 v) { return {v.x, v.y}; }
    [[nodiscard]] constexpr Vec3 in_space() const { return {x, y, 0}; }

    friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Vec2 operator*(double s, Vec2 a) { return {s * a.x, s * a.y}; }
    friend constexpr double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
};

/// A side of a convex polygon in 2D. It runs from its corner to that of the next.
struct PolygonSide {
    Vec2 corner;
    Vec2 normal;  ///< outward, of unit length
};

/// Trying every corner against every side beats GJK up to about this many.
inline constexpr std::size_t most_sides = 12;

/// The sides of a placed shape, in one block of memory. None unless it is a polygon in 2D with
/// sharp corners and at most `most_sides`.
[[nodiscard]] inline std::vector<PolygonSide> sides_of(const Convex& shape, const Pose& pose) {
    const Polytope* polygon = shape.polytope();
    if (shape.dimensions() != 2 || shape.rounding() > 0 || polygon == nullptr ||
        polygon->rank < 2 || polygon->faces.size() > most_sides)
        return {};
    std::vector<PolygonSide> sides;
    sides.reserve(polygon->faces.size());
    for (std::size_t index = 0; index < polygon->faces.size(); ++index)
        sides.push_back({Vec2::of(pose.to_world(polygon->vertices[index])),
                         Vec2::of(pose.rotation * polygon->faces[index].normal)});
    return sides;
}

}  // namespace carom::step
