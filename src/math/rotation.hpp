#pragma once

#include "carom/math/matrix.hpp"
#include "carom/math/vector.hpp"

namespace carom {

/// A rotation as a unit quaternion w + xi + yj + zk. The default turns nothing.
struct Quaternion {
    double w = 1;
    double x = 0;
    double y = 0;
    double z = 0;

    friend constexpr bool operator==(const Quaternion&, const Quaternion&) = default;
};

/// The rotation `b` followed by `a`.
constexpr Quaternion operator*(Quaternion a, Quaternion b) {
    const Vec3 u{a.x, a.y, a.z};
    const Vec3 v{b.x, b.y, b.z};
    const Vec3 axis = a.w * v + b.w * u + cross(u, v);
    return {a.w * b.w - dot(u, v), axis.x, axis.y, axis.z};
}

constexpr Quaternion inverse(Quaternion q) { return {q.w, -q.x, -q.y, -q.z}; }

inline Quaternion unit(Quaternion q) {
    const double size = std::sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z);
    return {q.w / size, q.x / size, q.y / size, q.z / size};
}

/// q v q*, expanded: with u the vector part of q, it is v + 2 w (u x v) + 2 u x (u x v).
constexpr Vec3 rotate(Quaternion q, Vec3 v) {
    const Vec3 u{q.x, q.y, q.z};
    const Vec3 twice = 2 * cross(u, v);
    return v + q.w * twice + cross(u, twice);
}

/// The matrix whose columns are the three axes under `rotate`.
constexpr Mat3 to_matrix(Quaternion q) {
    const auto [w, x, y, z] = q;
    return {{1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)},
            {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)},
            {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)}};
}

/// The rotation about `turn` by its length in radians.
[[nodiscard]] Quaternion rotation_by(Vec3 turn);

/// The rotation about `axis`, which need not be a unit vector, by an angle in degrees.
[[nodiscard]] Quaternion rotation_degrees(Vec3 axis, double degrees);

/// The angle in radians, within [-pi, pi], of a rotation about z.
[[nodiscard]] double angle_about_z(Quaternion q);

/// The unit vector in the xy plane at this angle from +x. Exact at multiples of 90 degrees, and
/// mirrored angles give mirrored bits.
[[nodiscard]] Vec3 direction_degrees(double degrees);

}  // namespace carom
