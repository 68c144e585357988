#pragma once

#include <optional>
#include <string>
#include <vector>

#include "carom/io/query/shape_pair.hpp"

namespace carom {

/// All that `carom query` finds out about a pair.
struct PairAnswer {
    /// A TraceStep that is kept.
    struct Step {
        bool expanding;
        std::vector<Vec3> on_a;
        std::vector<Vec3> on_b;
    };

    Separation separation;
    std::vector<Step> steps;
    std::optional<FirstTouch> touch;
};

/// The search is always traced, so that showing the trace cannot change an answer.
[[nodiscard]] PairAnswer answer_pair(const ShapePair& pair);

/// One line of JSON, with its line end.
[[nodiscard]] std::string answer_line(const Json& id, const ShapePair& pair,
                                      const PairAnswer& answer, bool with_trace);

/// The line that stands in for the answer to the record that begins on `line`.
[[nodiscard]] std::string error_line(const Json& id, std::size_t line,
                                     const std::vector<Problem>& problems);

}  // namespace carom
