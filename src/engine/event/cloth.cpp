#include "carom/engine/event/cloth.hpp"

namespace carom::event {
namespace {

/// A slip below this share of the speed is what rounding leaves of rolling.
constexpr double rolling_slip = 8 * epsilon;

constexpr Vec3 up_cross(Vec3 v) { return {-v.y, v.x, 0}; }

}  // namespace

Phase ClothMotion::phase_of(double radius, Vec3 velocity, Vec3 spin) const {
    const Vec3 slip = velocity + radius * up_cross(spin);
    if (length_squared(slip) > square(rolling_slip) * length_squared(velocity)) {
        const double speed = length(slip);
        return {(-sliding_ / speed) * slip, 2 * speed / (7 * sliding_), Motion::sliding};
    }
    if (const double speed = length(velocity); speed > 0) {
        return {(-rolling_ / speed) * velocity, speed / rolling_, Motion::rolling};
    }
    if (spin.z != 0) return {{}, std::abs(spin.z) / spin_decay_, Motion::spinning};
    return {{}, infinity, Motion::resting};
}

Vec3 ClothMotion::spin_after(const Phase& phase, double radius, Vec3 spin, double time) const {
    if (phase.motion == Motion::flying) return spin;
    // Sliding: the force m a acts at -R Z on the inertia (2/5) m R^2. Rolling: w = Z x v / R.
    const double lever = phase.motion == Motion::sliding ? -2.5 : 1;
    spin += (lever * time / radius) * up_cross(phase.acceleration);
    const double left = std::abs(spin.z) - spin_decay_ * time;
    spin.z = left > 0 ? std::copysign(left, spin.z) : 0;
    return spin;
}

/// Each force or torque is constant, and the speed that it opposes falls evenly.
double ClothMotion::loss_over(const Phase& phase, double radius, Vec3 velocity, Vec3 spin,
                              double time) const {
    if (phase.motion == Motion::flying) return 0;
    const double spinning = std::abs(spin.z);
    const double slowed = std::min(spinning, spin_decay_ * time);
    const double by_spin = 0.4 * square(radius) * slowed * (spinning - slowed / 2);
    if (phase.motion == Motion::sliding) {
        const double slip = length(velocity + radius * up_cross(spin));
        return by_spin + sliding_ * time * (slip - 3.5 * sliding_ * time / 2);
    }
    if (phase.motion != Motion::rolling) return by_spin;
    // The resistance must slow the spin as well, so it is 7/5 of mass times deceleration.
    return by_spin + 1.4 * rolling_ * time * (length(velocity) - rolling_ * time / 2);
}

void ClothMotion::finish(Motion motion, double radius, Vec3& velocity, Vec3& spin) {
    if (motion != Motion::sliding) velocity = {};
    spin = up_cross(velocity) / radius + (motion == Motion::spinning ? 0 : spin.z) * unit_z;
}

}  // namespace carom::event
