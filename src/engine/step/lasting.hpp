#pragma once

#include "carom/engine/step/world.hpp"

/// Where impacts end and lasting contact begins. Both bodies of a pair must be settled, and its
/// contact points fresh.
namespace carom::step {

/// The closing speed that is only rounding, between two bodies whose speeds add up to `speeds`.
///
/// Prediction must not see as closing what an impact law has left. The law's threshold follows the
/// fastest body of the cluster before the impact, which may have been far faster than these are.
/// Setting two slow bodies to rest can add twice as much again.
[[nodiscard]] inline double speed_noise(const Body& a, const Body& b, double speeds) {
    constexpr double rounding_share = 1e-10;
    return std::max(rounding_share * speeds, 4 * std::max(a.passed_speed, b.passed_speed));
}

/// The speed up to which a pair meets without an impact, if forces press it together with this
/// acceleration. Infinite for a pair that has chattered too long in this stride.
[[nodiscard]] double slow_speed(const World& world, const Pair& pair, double pressing);

/// The speed up to which a point of a lasting contact counts as at rest on the other shape.
[[nodiscard]] double gentle_speed(const World& world, const Pair& pair);

/// Whether the contact solvers have this point in hand, as far as its gap goes.
[[nodiscard]] bool is_engaged(const Pair& pair, const ContactPoint& point, const Touch& touch);

/// The highest closing speed among the points within `widest` of touching.
[[nodiscard]] double fastest_closing(const World& world, const Pair& pair, double widest);

/// Whether a pair that is not in lasting contact should be: it touches, slowly, and may be pressed.
[[nodiscard]] bool comes_to_rest(const World& world, const Pair& pair);

/// Whether a pair that is in lasting contact should stay so.
[[nodiscard]] bool stays_at_rest(const World& world, const Pair& pair);

}  // namespace carom::step
