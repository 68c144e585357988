#include "carom/math/rotation.hpp"

#include "carom/math/portable.hpp"

namespace carom {
namespace {

Quaternion from_half_angle(Vec3 axis, portable::SineCosine half) {
    const Vec3 part = half.sine * unit(axis);
    return {half.cosine, part.x, part.y, part.z};
}

}  // namespace

Quaternion rotation_by(Vec3 turn) {
    return from_half_angle(turn, portable::sin_cos(length(turn) / 2));
}

Quaternion rotation_degrees(Vec3 axis, double degrees) {
    return from_half_angle(axis, portable::sin_cos_degrees(degrees / 2));
}

double angle_about_z(Quaternion q) {
    // q and -q are the same rotation; the one with w >= 0 has its half angle within a right angle.
    return 2 * (q.w < 0 ? portable::atan2(-q.z, -q.w) : portable::atan2(q.z, q.w));
}

Vec3 direction_degrees(double degrees) {
    const auto [sine, cosine] = portable::sin_cos_degrees(degrees);
    return {cosine, sine, 0};
}

}  // namespace carom
