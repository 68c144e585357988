#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/world/world.hpp"
#include "carom/math/collector.hpp"
#include "carom/math/thread_pool.hpp"

namespace carom::step {

/// Moves settled bodies of a heap out of each other, without touching their velocities (nonlinear
/// Gauss-Seidel). Pushing by velocity would make a deep heap tremble.
class OverlapRepair {
public:
    struct Outcome {
        double deepest = 0;    ///< of the overlaps that it has looked at and left
        bool complete = true;  ///< none is left that is twice as deep as is tolerated
    };

    /// Starts from these pairs, and follows the pushes outward. It may find new contact points for
    /// the pairs of the bodies that it moves, and it visits those bodies with new searches.
    Outcome run(World& world, ThreadPool& pool, std::span<const PairIndex> overlapping);

private:
    void find_suspects(World& world, ThreadPool& pool);
    void push_apart(World& world, const Pair& pair, Outcome& outcome);
    void move(World& world, BodyIndex index, Vec3 arm, Vec3 push);

    std::vector<PairIndex> suspects_;
    Collector<PairIndex> collector_;
    std::vector<BodyIndex> moved_;
    std::uint64_t search_ = 0;
};

/// Gives a pair in a heap its contact points, unless it is farther apart than `margin`. Old points
/// serve while the shapes have moved little.
void measure_in_heap(const World& world, Pair& pair, double margin);

}  // namespace carom::step
