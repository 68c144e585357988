#pragma once

#include "carom/engine/step/world.hpp"

/// Where impacts end and lasting contact begins. Both bodies of a pair must be settled, and its
/// contact points fresh.
namespace carom::step {

/// Closing speeds below this share of the bodies' speeds are rounding. It is above what the impact
/// laws let pass, so that prediction never sees as closing what a law has left.
inline constexpr double speed_noise = 1e-10;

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
