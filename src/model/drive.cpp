#include "carom/model/drive.hpp"

#include <cmath>

#include "carom/math/constants.hpp"
#include "carom/math/portable.hpp"

namespace carom {

double Oscillation::angular_frequency() const { return 2 * pi * frequency; }

double Oscillation::phase_at(double t) const {
    const double cycles = frequency * t;
    return 2 * pi * (cycles - std::floor(cycles)) + phase;
}

Vec3 Drive::shift_at(double t) const {
    if (!oscillation.acts()) return t * velocity;
    const double swing = portable::sin(oscillation.phase_at(t)) - portable::sin(oscillation.phase);
    return t * velocity + swing * oscillation.amplitude;
}

Vec3 Drive::velocity_at(double t) const {
    if (!oscillation.acts()) return velocity;
    const double rate = oscillation.angular_frequency() * portable::cos(oscillation.phase_at(t));
    return velocity + rate * oscillation.amplitude;
}

Vec3 Drive::acceleration_at(double t) const {
    if (!oscillation.acts()) return {};
    return -square(oscillation.angular_frequency()) * portable::sin(oscillation.phase_at(t)) *
           oscillation.amplitude;
}

Quaternion Drive::turn_at(double t) const { return turns() ? rotation_by(t * spin) : Quaternion{}; }

Vec3 Drive::place(Vec3 point_at_start, double t) const {
    if (!turns() || t == 0) return point_at_start + shift_at(t);
    return center + rotate(turn_at(t), point_at_start - center) + shift_at(t);
}

Vec3 Drive::origin_of(Vec3 point_now, double t) const {
    if (!turns() || t == 0) return point_now - shift_at(t);
    return center + rotate(inverse(turn_at(t)), point_now - shift_at(t) - center);
}

Vec3 Drive::velocity_of(Vec3 point_now, double t) const {
    if (!turns()) return velocity_at(t);
    return velocity_at(t) + cross(spin, point_now - (center + shift_at(t)));
}

Vec3 Drive::belt_at(Vec3 unit_normal, double t) const {
    if (surface_velocity == Vec3{}) return {};
    return tangential(rotate(turn_at(t), surface_velocity), unit_normal);
}

Drive Drive::resumed_at(double t) const {
    Drive later = *this;
    later.center += shift_at(t);
    later.oscillation.phase = std::fmod(oscillation.phase_at(t), 2 * pi);
    later.surface_velocity = rotate(turn_at(t), surface_velocity);
    return later;
}

}  // namespace carom
