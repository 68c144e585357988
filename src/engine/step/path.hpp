#pragma once

#include "carom/engine/step/kind.hpp"
#include "carom/math/rotation.hpp"

namespace carom::step {

struct State {
    Vec3 position;  ///< of the centre of mass, never wrapped
    Vec3 velocity;
    Vec3 spin;
    Quaternion orientation;
};

/// The solution of dv/dt = a - k v over a time t:
///     v = fade v0 + coast a,    x = x0 + coast v0 + fall a,
/// with fade = exp(-k t), coast = (1 - fade) / k and fall = (t - coast) / k.
struct Flight {
    double fade;
    double coast;
    double fall;
};

[[nodiscard]] Flight flight_under_drag(double drag, double time);

[[nodiscard]] inline Flight flight(double drag, double time) {
    return drag == 0 ? Flight{1, time, time * time / 2} : flight_under_drag(drag, time);
}

/// The first time t at which speed t + acceleration t^2 / 2 reaches a distance that is not
/// negative, or infinity. Of the two forms of the root, each is used where it does not cancel.
[[nodiscard]] inline double time_to_cover(double distance, double speed, double acceleration) {
    const double discriminant = speed * speed + 2 * acceleration * distance;
    if (speed > 0 && discriminant >= 0) return 2 * distance / (speed + std::sqrt(discriminant));
    return acceleration > 0 ? (std::sqrt(discriminant) - speed) / acceleration : infinity;
}

/// `orientation`, turned about the world vector `turn` by its length in radians.
[[nodiscard]] Quaternion turned(Quaternion orientation, Vec3 turn);

/// Lets a body turn with no torque on it, by Euler's equations.
void spin_freely(const Kind& kind, double time, Quaternion& orientation, Vec3& spin);

/// How a body moves from `start` until something happens to it.
///
/// Most paths have constant forces, which is exact in free flight and on a slope. The forces in a
/// pile change many times in a step, and there the path is a chord: pose and velocity each go
/// evenly from their first values to their last.
struct Path {
    State from;
    double start = 0;
    double drag = 0;
    bool chord = false;
    Vec3 acceleration;          ///< besides that of drag
    Vec3 angular_acceleration;  ///< besides that of wobbling
    Vec3 drift;                 ///< a chord's mean velocity
    Vec3 turn_rate;             ///< a chord's mean spin

    [[nodiscard]] Vec3 position_at(double time) const {
        if (chord) return from.position + (time - start) * drift;
        const Flight by = flight(drag, time - start);
        return from.position + (by.coast * from.velocity + by.fall * acceleration);
    }

    [[nodiscard]] Vec3 velocity_at(double time) const {
        const Flight by = flight(chord ? 0 : drag, time - start);
        return by.fade * from.velocity + by.coast * acceleration;
    }

    /// The first derivative of `position_at`.
    [[nodiscard]] Vec3 heading_at(double time) const { return chord ? drift : velocity_at(time); }

    /// The second derivative of `position_at`. Later ones point the same way and are no larger.
    [[nodiscard]] Vec3 bend_at(double time) const {
        if (chord) return {};
        return drag == 0 ? acceleration : acceleration - drag * velocity_at(time);
    }

    [[nodiscard]] State state_at(double time, const Kind& kind) const;

    /// A bound on the rate of turning during the next `span`.
    [[nodiscard]] double fastest_turn(double span, const Kind& kind) const;
};

}  // namespace carom::step
