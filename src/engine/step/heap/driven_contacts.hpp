#pragma once

#include <vector>

#include "carom/engine/step/heap/heap_state.hpp"

namespace carom::step {

/// Moves the driven things that a heap touches.
///
/// Each contact with one has a slot of its own after those of the bodies, since a belt's velocity
/// differs from contact to contact. The slot stands for a body of so great an inertia that no
/// impulse changes its motion, so the contact rows need no special case.
class DrivenContacts {
public:
    DrivenContacts(const World& world, HeapState& heap) : world_(world), heap_(heap) {}

    /// Adds the slots, with the motion that the driven things have now.
    void pack();

    /// Gives the slots the mean velocities of the substep that begins at `time`.
    void begin_substep(double time, double substep);
    void end_substep(double substep);

private:
    void set_guess(std::uint32_t index, const State& state, double time);

    const World& world_;
    HeapState& heap_;
};

}  // namespace carom::step
