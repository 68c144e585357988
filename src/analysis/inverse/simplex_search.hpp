#pragma once

#include <cstdint>
#include <functional>

#include "carom/analysis/inverse/evolution.hpp"

namespace carom::inversion {

/// Nelder and Mead's simplex method within the unit cube. It only compares costs, and within a few
/// dozen runs its simplex takes on the shape of a valley that is far narrower in the aim than in
/// the speed. It stops at a cost of 0, when it no longer gains, or when `allowance`, which it uses
/// up, is spent.
[[nodiscard]] Candidate simplex_search(const std::function<double(const Point&)>& cost,
                                       const Candidate& start, std::uint64_t& allowance,
                                       Random& random);

/// Whether a shortfall has fallen by enough to go on.
[[nodiscard]] bool is_gain(double before, double after);

}  // namespace carom::inversion
