#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/world.hpp"
#include "carom/math/collector.hpp"
#include "carom/math/thread_pool.hpp"

namespace carom::step {

/// Overlaps in a pile are left alone up to this share of the smaller body's size.
inline constexpr double tolerated_overlap = 0.008;

/// Moves settled bodies of a pile out of each other, without touching their velocities (nonlinear
/// Gauss-Seidel). Pushing by velocity would make a deep pile tremble.
class OverlapRepair {
public:
    struct Outcome {
        double deepest = 0;  ///< of the overlaps that it has looked at and left
        double energy_added = 0;
        bool complete = true;  ///< none is left that is twice as deep as is tolerated
    };

    /// Starts from these pairs, and follows the pushes outward. It may find new contact points for
    /// the pairs of the bodies that it moves, and it visits those bodies with new searches.
    Outcome run(World& world, ThreadPool& pool, std::span<const PairIndex> overlapping);

private:
    void find_suspects(World& world, ThreadPool& pool);
    void push_apart(World& world, const Pair& pair, Outcome& outcome);
    void move(World& world, BodyIndex index, Vec3 arm, Vec3 push, Outcome& outcome);

    std::vector<PairIndex> suspects_;
    Collector<PairIndex> collector_;
    std::vector<BodyIndex> moved_;
    std::uint64_t search_ = 0;
};

}  // namespace carom::step
