#include "carom/engine/step/world/path.hpp"

#include <tuple>
#include <utility>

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
    [[nodiscard]] Attitude rate(const BodyProperties& body) const {
        return {-dot(vector, spin) / 2, 0.5 * (scalar * spin + cross(vector, spin)),
                body.inverse_inertia * cross(body.inertia * spin, spin)};
    }

    [[nodiscard]] Attitude after(double time, const BodyProperties& body) const {
        const Attitude first = rate(body);
        const Attitude second = plus(time / 2, first).rate(body);
        const Attitude third = plus(time / 2, second).rate(body);
        const Attitude fourth = plus(time, third).rate(body);
        return plus(time / 6, first.plus(1, fourth).plus(2, second.plus(1, third)));
    }
};

[[gnu::noinline]] std::pair<Quaternion, Vec3> wobbled(const BodyProperties& body, double time,
                                                      Quaternion orientation, Vec3 spin) {
    const auto [w, x, y, z] = orientation;
    Attitude now{w, {x, y, z}, rotate(inverse(orientation), spin)};
    const double energy_before = dot(now.spin, body.inertia * now.spin);
    const auto stages =
        static_cast<int>(std::min(length(spin) * time / largest_stage_turn, most_stages)) + 1;
    for (int stage = 0; stage < stages; ++stage) now = now.after(time / stages, body);

    // Runge-Kutta steps leak a little energy, which would add up over a long run.
    const double energy_after = dot(now.spin, body.inertia * now.spin);
    if (energy_before > 0 && energy_after > 0) now.spin *= std::sqrt(energy_before / energy_after);
    orientation = unit(Quaternion{now.scalar, now.vector.x, now.vector.y, now.vector.z});
    return {orientation, rotate(orientation, now.spin)};
}

}  // namespace

[[gnu::noinline]] Flight flight_under_drag(double drag, double time) {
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
    // Up to there, these terms of cos(a) and sin(a) / a are good to rounding.
    const double cosine = 1 - x / 2 + x * x * (1.0 / 24 - x * (1.0 / 720) + x * x * (1.0 / 40320));
    const double sine =
        1 - x * (1.0 / 6) + x * x * (1.0 / 120 - x * (1.0 / 5040) + x * x * (1.0 / 362880));

    // One step of Newton's rule for the inverse root keeps rounding from adding up in the length.
    const auto [w, i, j, k] = orientation;
    const double scale = 1.5 - (w * w + i * i + (j * j + k * k)) / 2;
    const Vec3 part = sine * (scale / 2 * turn);
    return Quaternion{scale * cosine, part.x, part.y, part.z} * orientation;
}

void spin_freely(const BodyProperties& body, double time, Quaternion& orientation, Vec3& spin) {
    if (body.wobbles && spin != Vec3{}) {
        std::tie(orientation, spin) = wobbled(body, time, orientation, spin);
    } else {
        orientation = turned(orientation, time * spin);
    }
}

[[gnu::flatten]] State Path::state_at(double time, const BodyProperties& body) const {
    if (driven != nullptr) return driven->state_at(time);
    const double span = time - start;
    if (span == 0) return from;
    State state{position_at(time), velocity_at(time), from.spin, from.orientation};
    // Half the torque, a free turn, then the other half: Strang's splitting, of second order.
    const Vec3 half_kick = span / 2 * angular_acceleration;
    state.spin += half_kick;
    if (is_chord) {
        state.orientation = turned(from.orientation, span * from.spin);
    } else {
        spin_freely(body, span, state.orientation, state.spin);
    }
    state.spin += half_kick;
    return state;
}

double Path::fastest_turn(double span, const BodyProperties& body) const {
    const double rate = length(from.spin) + span * length(angular_acceleration);
    // No moment of inertia exceeds the sum of the other two. So in Euler's equations the spin
    // changes no faster than its square, and energy and momentum keep it from doubling.
    return body.wobbles && !is_chord ? rate * (1 + std::min(rate * span, 1.0)) : rate;
}

/// The integral of k v^2. Multiplying dv/dt = a - k v by v gives k v^2 = a.v - d(v^2 / 2)/dt.
double Path::drag_work(double time) const {
    if (drag == 0) return 0;
    const Flight by = flight(drag, time - start);
    const Vec3 last = velocity_at(time);
    return dot(acceleration, by.coast * from.velocity + by.fall * acceleration) -
           dot(last - from.velocity, last + from.velocity) / 2;
}

/// By Simpson's rule, which is exact under constant forces.
double Path::kinetic_integral(double time) const {
    const double sum = length_squared(from.velocity) + length_squared(velocity_at(time)) +
                       4 * length_squared(velocity_at((start + time) / 2));
    return sum / 12 * (time - start);
}

}  // namespace carom::step
