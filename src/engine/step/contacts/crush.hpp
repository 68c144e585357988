#pragma once

#include <span>

#include "carom/engine/step/world/world.hpp"

namespace carom::step {

/// Ends the run with a RunError if a driven thing is crushing some bodies.
///
/// `pairs` are the contacts of one group of bodies, after all has been done to part them. Rigid
/// bodies have no answer if one of those is deeper than `share` of its size, while a driven thing
/// presses on the group against something that does not move with it.
void check_for_crush(const World& world, std::span<const PairIndex> pairs, double share);

}  // namespace carom::step
