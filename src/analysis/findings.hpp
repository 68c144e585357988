#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace carom {

/// One place where a result is not what was expected.
struct Difference {
    double time = 0;
    std::string text;  ///< `t = 2, body "cue", vx: expected 1, got 0.5`
    double error = 0;  ///< the distance between two numbers; 0 for any other difference
};

/// What comparing two tables has shown.
struct Findings {
    std::uint64_t rows = 0;  ///< a pair counts once
    std::uint64_t differing_rows = 0;
    std::optional<Difference> first;
    std::optional<Difference> largest;  ///< among the numbers that differ
    double largest_allowed = 0;         ///< among those that agree
    double largest_lag = 0;             ///< between the times of a pair, beyond rounding
    double last_time = 0;               ///< of the last pair
    double longest_gap = 0;             ///< from the time of one pair to that of the next
};

/// `t = 2, body "cue", vx: ...`; the subject and the field may be empty.
[[nodiscard]] Difference difference_at(double time, const std::string& subject,
                                       const std::string& field, const std::string& account,
                                       double error = 0);

[[nodiscard]] std::string body_subject(const std::string& id);
[[nodiscard]] std::string collision_subject(const std::string& a, const std::string& b);

/// An error to three figures.
[[nodiscard]] std::string error_text(double error);

/// "largest error: 0.5 at t = 2, ..."
[[nodiscard]] std::string largest_error_text(const Difference& largest);

}  // namespace carom
