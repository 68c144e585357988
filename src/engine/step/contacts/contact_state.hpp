#pragma once

#include "carom/engine/step/world/world.hpp"

/// Where impacts end and lasting (persistent) contact begins. Speed decides, contact by contact:
///
///                meets fast                 rebounds
///     apart  ----------------->  impact  -------------->  apart
///       |                         ^  |
///       | meets slowly,   a pulse |  | leaves it touching,
///       | or is pressed   arrives |  | slow and pressed
///       v                         |  v
///       +--------------------->  lasting  ------------->  apart
///                                            lifts off
///
/// A meeting is slow if its rebound would last under two steps. So the speed that divides the two
/// falls with the timestep, and in the limit every meeting is an impact.
///
/// Both bodies of a pair must be settled, and unless it says otherwise its contact points fresh.
namespace carom::step {

enum class ContactState : std::uint8_t { apart, impact, lasting };

/// The closing speed above which a point that arrives is an impact. Infinite for a pair that has
/// chattered too long in this step.
[[nodiscard]] double arrival_speed(const World& world, const Pair& pair);

/// The closing speed above which a pulse crosses a lasting contact by the impact law. A slower one
/// would die within a contact or two, and is left to the contact solver.
[[nodiscard]] double pulse_speed(const World& world, const Pair& pair);

/// Whichever of the two applies to a pair in a heap, which is above the trembling of its springs.
[[nodiscard]] double impact_speed_in_heap(const World& world, const Pair& pair,
                                          const Material& material);

/// The widest gap at which a pair takes part in an impact. Its points need not be fresh.
[[nodiscard]] double widest_touch(const World& world, const Pair& pair);

/// The highest closing speed among the points within `widest` of touching.
[[nodiscard]] double fastest_closing(const World& world, const Pair& pair, double widest);

/// What a pair that touches is about to be, if nothing else happens at this instant.
[[nodiscard]] ContactState state_on_meeting(const World& world, Pair& pair, double widest);

/// Leaves whatever of a pair is closing to the contact solver. Nothing rests on a thermal wall.
void make_lasting(const World& world, Pair& pair);

/// Outside heaps: begins a lasting contact between shapes that touch slowly and may be pressed
/// together, or ends one that has lifted off. It measures the pair if it must.
void update_contact(const World& world, Pair& pair);

/// In a heap, a contact lasts from its first force until its shapes have parted.
void update_contact_in_heap(Pair& pair, double gap, bool bears_force);

}  // namespace carom::step
