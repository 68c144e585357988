#pragma once

#include <span>

#include "carom/engine/step/direct/block_cholesky.hpp"
#include "carom/engine/step/world/world.hpp"

/// Which algorithm moves an island. Both follow the same laws, so this is a matter of cost alone.
///
/// The direct solver is exact, but it solves a whole island again at each impact, and the cost of a
/// solve grows faster than the island if that is wide. So an island has an *allowance* of work for
/// each step, and what it spends beyond is its *debt*. One that owes too much becomes a heap, and
/// stays one until it has been quiet for long enough to pay. Work is counted, never timed.
namespace carom::step::workload {

/// The work that these bodies may still run up before they must become a heap.
[[nodiscard]] double credit(const World& world, std::span<const BodyIndex> bodies);

/// Adds to their debt.
void charge(World& world, std::span<const BodyIndex> bodies, double work);

/// Takes the allowance for this many steps off their debt. Returns whether none is left.
bool pay(World& world, std::span<const BodyIndex> bodies, double steps);

/// Charges the work of an interval. Intervals that accuracy asks to be short cost a heap too, so
/// they are charged less.
void charge_direct(World& world, std::span<const BodyIndex> bodies, double work, double longest);

/// The direct solver cannot move these bodies, and need not try again soon.
void charge_failure(World& world, std::span<const BodyIndex> bodies);

/// Charges a heap what the direct solver would have spent on so many impacts.
void charge_heap(World& world, std::span<const BodyIndex> bodies, std::size_t events);

/// Hands bodies over from the direct solver to a heap.
void make_heap(World& world, std::span<const BodyIndex> bodies);

/// Plans the factorization for the lasting ones among `pairs`. If that would not be affordable, it
/// is charged as a failure and returns false.
bool plan_direct(World& world, std::span<const BodyIndex> bodies, std::span<const PairIndex> pairs,
                 Elimination& order);

}  // namespace carom::step::workload
