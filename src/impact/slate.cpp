#include "carom/impact/slate.hpp"

#include <algorithm>
#include <utility>

#include "carom/math/constants.hpp"

namespace carom {

/// The lowest point slips at u = v + R Z x w, and a level impulse changes that by 7/2 of itself.
Slate::FrictionOutcome Slate::apply_friction(double radius, double impulse, Vec3& velocity,
                                             Vec3& spin) const {
    const double slip_x = velocity.x - radius * spin.y;
    const double slip_y = velocity.y + radius * spin.x;
    const double speed = std::sqrt(square(slip_x) + square(slip_y));
    const double limit = cloth_.sliding * impulse;
    const bool rolls = speed <= 3.5 * limit;
    const double share = rolls ? 1 / 3.5 : limit / speed;
    const double turning = 2.5 / radius * share;
    velocity.x -= share * slip_x;
    velocity.y -= share * slip_y;
    spin.x -= turning * slip_y;
    spin.y += turning * slip_x;
    return {share * square(speed) * (1 - 3.5 * share / 2), rolls};
}

Slate::Contact Slate::land(double radius, Vec3& velocity, Vec3& spin) const {
    const double speed = std::max(-velocity.z, 0.0);
    const double rebound = restitution_at(speed) * speed;
    const double impulse = speed + rebound;
    velocity.z = is_low_hop(0, rebound) ? 0 : rebound;
    const double by_bounce = (speed + velocity.z) * (speed - velocity.z) / 2;
    return {impulse, by_bounce + apply_friction(radius, impulse, velocity, spin).lost};
}

double Slate::drop_hop(double radius, Vec3& velocity, Vec3& spin) const {
    const double speed = std::abs(std::exchange(velocity.z, 0));
    if (speed == 0) return 0;
    return square(speed) / 2 + apply_friction(radius, speed, velocity, spin).lost;
}

void Slate::resist(double radius, double impulse, double time, Vec3& velocity, Vec3& spin) const {
    if (apply_friction(radius, impulse, velocity, spin).rolls) {
        const double speed = length(horizontal(velocity));
        const double slowing = cloth_.rolling * gravity_ * time;
        const double left = speed > slowing ? 1 - slowing / speed : 0;
        velocity = product_by_axis(velocity, {left, left, 1});
        spin = product_by_axis(spin, {left, left, 1});
    }
    spin.z = std::copysign(std::max(std::abs(spin.z) - cloth_.spin_decay * time, 0.0), spin.z);
}

}  // namespace carom
