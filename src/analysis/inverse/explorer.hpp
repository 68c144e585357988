#pragma once

#include <cstdint>
#include <vector>

#include "carom/analysis/inverse/evolution.hpp"
#include "carom/analysis/inverse/goal.hpp"

namespace carom::inversion {

/// Finds points at which a goal holds, from all over the ranges.
class Explorer {
public:
    Explorer(const Goal& goal, Random random, Workers& workers)
        : goal_(goal), random_(random), workers_(workers) {}

    /// Makes a few more starts. Each takes the best of some random points and follows the shortfall
    /// down from there. False if the workers have already made `limit` runs in all.
    bool make_starts(std::uint64_t limit);

    /// For a goal that no start has reached: breeds the best of them, until it is met or the limit
    /// is.
    void evolve(std::uint64_t limit);

    /// In the order in which they were found.
    [[nodiscard]] const std::vector<Point>& answers() const { return answers_; }

    [[nodiscard]] const Candidate& nearest() const { return leaders_.front(); }

private:
    [[nodiscard]] Candidate make_start(bool from_guess, Random random, std::uint64_t allowance,
                                       Runner& runner) const;
    void note(const Candidate& end);

    const Goal& goal_;
    Random random_;
    Workers& workers_;
    std::vector<Point> answers_;
    std::vector<Candidate> leaders_;  ///< where the best starts ended, the nearest first
};

}  // namespace carom::inversion
