#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "carom/analysis/inverse/goal.hpp"

namespace carom::inversion {

/// Fewer runs than this cannot be divided among the stages of a search.
inline constexpr std::uint64_t least_search_runs = 10;
inline constexpr std::uint64_t usual_search_runs = 40'000;

/// Values for which the goal holds when there is no noise.
struct Answer {
    std::vector<double> values;
    double chance =
        1;  ///< that it holds under the noise, from draws that had no part in finding it
    double standard_error = 0;
};

struct SearchResult {
    std::vector<Answer> answers;  ///< the best chance first

    // If there are none:
    std::vector<double> nearest_values{};
    std::vector<std::string> nearest_failures{};  ///< empty if no run finished
    std::uint64_t runs = 0;
};

/// Finds at most `count` answers, and as unlike each other as it can.
[[nodiscard]] SearchResult search(const Goal& goal, std::size_t count, const Effort& effort);

}  // namespace carom::inversion
