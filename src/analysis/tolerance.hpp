#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

namespace carom {

/// Far above the rounding of a short run, and far below any change that a person makes.
inline constexpr double default_tolerance = 1e-9;

/// How far apart two numbers may be: within either bound is close enough.
struct Tolerance {
    double absolute = default_tolerance;
    double relative = default_tolerance;

    /// An error that is not finite is never allowed.
    [[nodiscard]] bool allows(double error, double magnitude) const {
        return std::isfinite(error) && (error <= absolute || error <= relative * magnitude);
    }

    [[nodiscard]] bool agree(double a, double b) const {
        return allows(std::abs(a - b), std::max(std::abs(a), std::abs(b)));
    }
};

/// `position` for `x`, `normal` for `nx`, and the column itself if it is in no group.
[[nodiscard]] std::string group_of(const std::string& column);

/// Whether `field`, as it was typed, names the column or its group.
[[nodiscard]] bool field_covers(const std::string& field, const std::string& column);

[[nodiscard]] inline bool is_text_column(const std::string& column) {
    return column == "kind" || column == "state";
}

struct FieldBound {
    std::string field;
    double value = 0;
};

/// A tolerance for all numbers, times too, and the bounds that some fields have instead.
struct Tolerances {
    Tolerance general;
    std::vector<FieldBound> absolute{};
    std::vector<FieldBound> relative{};

    /// A bound for the column itself beats one for its group.
    [[nodiscard]] Tolerance of(const std::string& column) const;
};

}  // namespace carom
