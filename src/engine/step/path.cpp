#include "carom/engine/step/path.hpp"

#include "carom/math/portable.hpp"

namespace carom::step {
namespace {

/// The largest turn, in radians, of one Runge-Kutta step. Its error is then below 1e-9.
constexpr double largest_stage_turn = 0.1;

/// Bounds the work for a body that turns thousands of times in one step.
constexpr double most_stages = 1e5;

/// An orientation and a spin in the body's own axes, or the rates at which they change.
struct Attitude {
    double scalar;  // with `vector`, the quaternion
    Vec3 vector;
    Vec3 spin;

    [[nodiscard]] Attitude plus(double time, const Attitude& rate) const {
        return {scalar + time * rate.scalar, vector + time * rate.vector, spin + time * rate.spin};
    }

    /// dq/dt = q (0, w) / 2, and Euler's equations, I dw/dt = (I w) x w.
    [[nodiscard]] Attitude rate(const Kind& kind) const {
        return {-dot(vector, spin) / 2, 0.5 * (scalar * spin + cross(vector, spin)),
                kind.inverse_inertia * cross(kind.inertia * spin, spin)};
    }

    [[nodiscard]] Attitude after(double time, const Kind& kind) const {
        const Attitude first = rate(kind);
        const Attitude second = plus(time / 2, first).rate(kind);
        const Attitude third = plus(time / 2, second).rate(kind);
        const Attitude fourth = plus(time, third).rate(kind);
        return plus(time / 6, first.plus(1, fourth).plus(2, second.plus(1, third)));
    }
};

}  // namespace

Flight flight_under_drag(double drag, double time) {
    const double x = drag * time;
    const double lost = -portable::expm1(-x);
    const double coast = lost / drag;
    // t - coast cancels for small x, where five terms of its series are good to rounding.
    const double series = 1 - x / 3 * (1 - x / 4 * (1 - x / 5 * (1 - x / 6)));
    return {1 - lost, coast, x < 0.005 ? time * time / 2 * series : (time - coast) / drag};
}

Quaternion turned(Quaternion orientation, Vec3 turn) {
    const double x = length_squared(turn) / 4;  // the half angle, squared
    if (x == 0) return orientation;
    if (x > 0.0025) return unit(rotation_by(turn) * orientation);
    // Up to there, these terms of tan(a) / a are good to 2e-15; `unit` supplies the cosine.
    const double tangent = 1 + x * (1.0 / 3 + x * (2.0 / 15 + x * (17.0 / 315 + x * 62 / 2835)));
    const Vec3 part = tangent / 2 * turn;
    return unit(Quaternion{1, part.x, part.y, part.z} * orientation);
}

void spin_freely(const Kind& kind, double time, Quaternion& orientation, Vec3& spin) {
    if (!kind.wobbles || spin == Vec3{}) {
        orientation = turned(orientation, time * spin);
        return;
    }
    const auto [w, x, y, z] = orientation;
    Attitude now{w, {x, y, z}, rotate(inverse(orientation), spin)};
    const double energy_before = dot(now.spin, kind.inertia * now.spin);
    const auto stages =
        static_cast<int>(std::min(length(spin) * time / largest_stage_turn, most_stages)) + 1;
    for (int stage = 0; stage < stages; ++stage) now = now.after(time / stages, kind);

    // Runge-Kutta steps leak a little energy, which would add up over a long run.
    const double energy_after = dot(now.spin, kind.inertia * now.spin);
    if (energy_before > 0 && energy_after > 0) now.spin *= std::sqrt(energy_before / energy_after);
    orientation = unit(Quaternion{now.scalar, now.vector.x, now.vector.y, now.vector.z});
    spin = rotate(orientation, now.spin);
}

State Path::state_at(double time, const Kind& kind) const {
    const double span = time - start;
    if (span == 0) return from;
    State state{position_at(time), velocity_at(time), from.spin, from.orientation};
    // Half the torque, a free turn, then the other half: Strang's splitting, of second order.
    const Vec3 half_kick = span / 2 * angular_acceleration;
    state.spin += half_kick;
    if (chord) {
        state.orientation = turned(from.orientation, span * turn_rate);
    } else {
        spin_freely(kind, span, state.orientation, state.spin);
    }
    state.spin += half_kick;
    return state;
}

double Path::fastest_turn(double span, const Kind& kind) const {
    if (chord) return length(turn_rate);
    const double rate = length(from.spin) + span * length(angular_acceleration);
    // No moment of inertia exceeds the sum of the other two. So in Euler's equations the spin
    // changes no faster than its square, and energy and momentum keep it from doubling.
    return kind.wobbles ? rate * (1 + std::min(rate * span, 1.0)) : rate;
}

}  // namespace carom::step
