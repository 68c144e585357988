#pragma once

#include <optional>

#include "carom/engine/step/world.hpp"

namespace carom::step {

struct Meeting {
    double time = 0;
    Vec3 normal;  ///< there or just before, which tells the sides of a thin shape apart
};

/// When, between `now` and `end`, a pair on its present paths next touches while closing. For a
/// lasting contact that has just been planned, when the next of its watched points lands.
///
/// It may leave a new measurement in the pair, and changes nothing else.
[[nodiscard]] std::optional<Meeting> next_meeting(const World& world, Pair& pair, double now,
                                                  double end);

/// Whether a pair touches at `now` for the impact laws. Its bodies need not be settled.
[[nodiscard]] bool touches_at(const World& world, Pair& pair, double now);

}  // namespace carom::step
