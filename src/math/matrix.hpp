#pragma once

#include "carom/math/vector.hpp"

namespace carom {

/// A 3 x 3 matrix, stored as its rows. The default is all zeros.
struct Mat3 {
    Vec3 x;
    Vec3 y;
    Vec3 z;

    friend constexpr bool operator==(const Mat3&, const Mat3&) = default;
};

constexpr Mat3 diagonal(Vec3 d) { return {{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}; }
constexpr Mat3 diagonal(double d) { return diagonal({d, d, d}); }

inline constexpr Mat3 identity = diagonal(1.0);

constexpr Mat3 transpose(const Mat3& m) {
    return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

constexpr Vec3 operator*(const Mat3& m, Vec3 v) { return {dot(m.x, v), dot(m.y, v), dot(m.z, v)}; }

/// transpose(m) * v.
constexpr Vec3 transpose_times(const Mat3& m, Vec3 v) { return v.x * m.x + v.y * m.y + v.z * m.z; }

constexpr Mat3 operator*(const Mat3& a, const Mat3& b) {
    return {transpose_times(b, a.x), transpose_times(b, a.y), transpose_times(b, a.z)};
}

constexpr Mat3 operator*(double s, const Mat3& m) { return {s * m.x, s * m.y, s * m.z}; }
constexpr Mat3 operator+(const Mat3& a, const Mat3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Mat3 operator-(const Mat3& a, const Mat3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }

/// a times the transpose of b.
constexpr Mat3 outer(Vec3 a, Vec3 b) { return {a.x * b, a.y * b, a.z * b}; }

constexpr double trace(const Mat3& m) { return m.x.x + m.y.y + m.z.z; }
constexpr double determinant(const Mat3& m) { return dot(m.x, cross(m.y, m.z)); }

/// By Cramer's rule; `m` must not be singular.
constexpr Mat3 inverse(const Mat3& m) {
    return (1 / determinant(m)) * transpose({cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)});
}

}  // namespace carom
