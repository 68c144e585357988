#pragma once

#include <span>

#include "carom/engine/step/world/world.hpp"

/// Rigid bodies have no answer to walls that leave them no room. Both checks here end such a run
/// with a RunError that names them.
namespace carom::step {

/// For bodies that have jammed. `pairs` are the contacts of one group, after all has been done to
/// part them. They are crushed if one is deeper than `share` of its size, while a driven thing
/// presses on the group against something that does not move with it.
void check_for_crush(const World& world, std::span<const PairIndex> pairs, double share);

/// For elastic bodies, which never jam but rattle ever faster, in a number of impacts without end.
///
/// Their energy grows at most as the inverse square of the room that is left, as for one ball
/// between two planes. So if it has grown fourfold while a wall came on by some distance, no more
/// than that distance is left.
class CrushWatch {
public:
    void reset() { marked_at_ = -infinity; }

    /// After an impact of a pair, whose bodies are settled. `gain` is the run's work less its
    /// losses so far.
    void watch(World& world, const Pair& pair, double gain);

private:
    double marked_at_ = -infinity;
    double marked_gain_ = 0;
};

}  // namespace carom::step
