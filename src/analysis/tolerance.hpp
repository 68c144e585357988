#pragma once

#include <algorithm>
#include <cmath>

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

}  // namespace carom
