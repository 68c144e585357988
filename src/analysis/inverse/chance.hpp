#pragma once

#include <cstdint>
#include <vector>

#include "carom/analysis/inverse/goal.hpp"

/// How often a goal holds under its noise, and where it holds most often.
namespace carom::inversion {

/// A point, and how it has fared in the draws so far.
struct Contender {
    Point point;
    std::uint64_t draws = 0;
    std::uint64_t successes = 0;
};

/// Gives each contender `draws` more, the same for all, so that luck hardly changes their order.
void draw_for(std::span<Contender> contenders, std::uint64_t draws, const Goal& goal,
              Random& random, Workers& workers);

/// Orders the points by their chance, the best first, in at most `runs`. It halves the field again
/// and again and gives each round as many runs, so that the draws go to those that are hard to tell
/// apart (successive halving). The first `places` are told apart with equal care.
[[nodiscard]] std::vector<Point> ranked_by_chance(const std::vector<Point>& points,
                                                  std::size_t places, std::uint64_t runs,
                                                  const Goal& goal, Random& random,
                                                  Workers& workers);

/// Moves from `start` towards a higher chance, or without noise towards the middle of the region in
/// which the goal holds, in at most `runs`. Returns a few points along the way, the last first, at
/// each of which the goal holds without noise.
[[nodiscard]] std::vector<Point> climb_from(const Point& start, std::uint64_t runs,
                                            const Goal& goal, Random& random, Workers& workers);

}  // namespace carom::inversion
