#pragma once

#include <limits>
#include <numbers>

namespace carom {

inline constexpr double pi = std::numbers::pi;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// The gap between 1 and the next double: twice the relative error of one operation.
inline constexpr double epsilon = std::numeric_limits<double>::epsilon();

constexpr double square(double value) { return value * value; }

}  // namespace carom
