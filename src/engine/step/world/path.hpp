#pragma once

#include "carom/engine/step/world/driven_path.hpp"

namespace carom::step {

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
void spin_freely(const BodyProperties& body, double time, Quaternion& orientation, Vec3& spin);

/// How a body moves from `start` until something happens to it: under constant forces, which is
/// exact in free flight and on a slope.
///
/// The forces in a heap change many times in a step. There the path is only a *chord*, which goes
/// evenly from the first pose to the last and serves to predict impacts from outside.
///
/// A driven thing follows `driven` instead, and `from` is where that has it at `start`.
struct Path {
    State from;
    double start = 0;
    double drag = 0;
    bool is_chord = false;
    Vec3 acceleration;          ///< besides that of drag
    Vec3 angular_acceleration;  ///< besides that of wobbling
    const DrivenPath* driven = nullptr;

    [[nodiscard]] Vec3 position_at(double time) const {
        if (driven != nullptr) return driven->state_at(time).position;
        const Flight by = flight(drag, time - start);
        return from.position + (by.coast * from.velocity + by.fall * acceleration);
    }

    [[nodiscard]] Vec3 velocity_at(double time) const {
        if (driven != nullptr) return driven->state_at(time).velocity;
        const Flight by = flight(drag, time - start);
        return by.fade * from.velocity + by.coast * acceleration;
    }

    /// With drag.
    [[nodiscard]] Vec3 acceleration_at(double time) const {
        return driven != nullptr ? driven->acceleration_at(time) : steady_acceleration_at(time);
    }

    /// The acceleration in two parts, for bounds on what is to come. Later values of the steady
    /// part point the same way and are no larger. Of the rest, only the greatest size is known.
    [[nodiscard]] Vec3 steady_acceleration_at(double time) const {
        return drag == 0 ? acceleration : acceleration - drag * velocity_at(time);
    }
    [[nodiscard]] double unsteady_acceleration() const {
        return driven != nullptr ? driven->peak_acceleration : 0;
    }

    [[nodiscard]] State state_at(double time, const BodyProperties& body) const;

    /// A bound on the rate of turning during the next `span`.
    [[nodiscard]] double fastest_turn(double span, const BodyProperties& body) const;

    /// The work done against drag until `time`, per unit of mass.
    [[nodiscard]] double drag_work(double time) const;

    /// The integral of half the squared velocity until `time`.
    [[nodiscard]] double kinetic_integral(double time) const;
};

}  // namespace carom::step
