#pragma once

#include <algorithm>
#include <cmath>

namespace carom {

/// A point or a direction. Two-dimensional scenes use the same type with z = 0, and their spins
/// point along z, so that both dimensions share one body of code.
struct Vec3 {
    double x = 0;
    double y = 0;
    double z = 0;

    constexpr double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr double& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }

    constexpr Vec3& operator+=(Vec3 v) { return *this = {x + v.x, y + v.y, z + v.z}; }
    constexpr Vec3& operator-=(Vec3 v) { return *this = {x - v.x, y - v.y, z - v.z}; }
    constexpr Vec3& operator*=(double s) { return *this = {x * s, y * s, z * s}; }

    friend constexpr bool operator==(const Vec3&, const Vec3&) = default;
};

inline constexpr Vec3 unit_x{1, 0, 0};
inline constexpr Vec3 unit_y{0, 1, 0};
inline constexpr Vec3 unit_z{0, 0, 1};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return a += b; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return a -= b; }
constexpr Vec3 operator-(Vec3 v) { return {-v.x, -v.y, -v.z}; }
constexpr Vec3 operator*(Vec3 v, double s) { return v *= s; }
constexpr Vec3 operator*(double s, Vec3 v) { return v *= s; }
constexpr Vec3 operator/(Vec3 v, double s) { return {v.x / s, v.y / s, v.z / s}; }

constexpr double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

constexpr Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

constexpr double length_squared(Vec3 v) { return dot(v, v); }
inline double length(Vec3 v) { return std::sqrt(dot(v, v)); }

/// The direction of `v`; zero stays zero.
inline Vec3 unit(Vec3 v) {
    const double size = length(v);
    return size > 0 ? v / size : Vec3{};
}

/// The part of `v` in the xy plane.
constexpr Vec3 horizontal(Vec3 v) { return {v.x, v.y, 0}; }

/// The part of `v` at right angles to the unit vector `normal`.
constexpr Vec3 tangential(Vec3 v, Vec3 normal) { return v - dot(v, normal) * normal; }

/// Some unit vector at right angles to `v`, in the xy plane if `v` lies there.
inline Vec3 perpendicular(Vec3 v) {
    return unit(std::abs(v.z) <= std::abs(v.x) ? Vec3{-v.y, v.x, 0} : Vec3{0, -v.z, v.y});
}

constexpr Vec3 product_by_axis(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

constexpr Vec3 min_by_axis(Vec3 a, Vec3 b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}

constexpr Vec3 max_by_axis(Vec3 a, Vec3 b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

/// The largest coordinate by magnitude, which sets the size of rounding errors at `v`.
inline double largest_magnitude(Vec3 v) {
    return std::max(std::max(std::abs(v.x), std::abs(v.y)), std::abs(v.z));
}

inline bool is_finite(Vec3 v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

}  // namespace carom
