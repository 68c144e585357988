#pragma once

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

}  // namespace carom
