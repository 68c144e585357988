#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "carom/math/vector.hpp"

namespace carom {

/// cross(u, v), good even for a sliver of a triangle with these two edges.
///
/// The plain product of nearly parallel edges cancels, and its error tips the plane along the
/// sliver's length, where the lever is long. Removing from v its part along u first leaves the
/// exact normal of a triangle whose corners have moved by no more than rounding.
inline Vec3 triangle_normal(Vec3 u, Vec3 v) {
    constexpr double sliver_sine_squared = 1e-3;  // above it the product loses at most five bits
    const Vec3 normal = cross(u, v);
    const double u_squared = length_squared(u);
    if (length_squared(normal) >= sliver_sine_squared * u_squared * length_squared(v)) [[likely]] {
        return normal;
    }
    return cross(u, v - (dot(u, v) / u_squared) * u);
}

/// On the side from which the corners run anticlockwise; any that is square to them if they are in
/// a line.
inline Vec3 unit_normal(const std::array<Vec3, 3>& corners) {
    const auto [a, b, c] = corners;
    const Vec3 normal = unit(triangle_normal(b - a, c - a));
    return normal != Vec3{} ? normal : perpendicular(b != a ? b - a : c - a);
}

inline Vec3 nearest_on_side(Vec3 from, Vec3 to, Vec3 point) {
    const Vec3 span = to - from;
    const double share = span != Vec3{} ? dot(point - from, span) / length_squared(span) : 0;
    return from + std::clamp(share, 0.0, 1.0) * span;
}

/// The foot of the perpendicular, unless that is beyond an edge: then the nearest of such an edge.
inline Vec3 nearest_on_triangle(const std::array<Vec3, 3>& corners, Vec3 point) {
    const Vec3 normal = unit(triangle_normal(corners[1] - corners[0], corners[2] - corners[0]));
    std::optional<Vec3> best;
    for (std::size_t side = 0; side < 3; ++side) {
        const Vec3 from = corners[side];
        const Vec3 to = corners[(side + 1) % 3];
        if (dot(cross(to - from, point - from), normal) > 0) continue;
        const Vec3 found = nearest_on_side(from, to, point);
        if (!best || length_squared(found - point) < length_squared(*best - point)) best = found;
    }
    return best.value_or(point - dot(point - corners[0], normal) * normal);
}

}  // namespace carom
