#pragma once

#include <array>

namespace carom {

/// Both functions answer one question about a gap f(t): what is the earliest t in [0, horizon] at
/// which f <= 0 and f is falling? They return infinity if there is none. A dip that turns back
/// before it is `graze` deep does not count: it is what rounding makes of a tangent.

/// For f = c[0] + c[1] t + c[2] t^2.
[[nodiscard]] double first_fall(const std::array<double, 3>& c, double horizon, double graze);

/// For f = c[0] + ... + c[4] t^4, where c[4] is not zero, however small it may be.
[[nodiscard]] double first_fall(const std::array<double, 5>& c, double horizon, double graze);

}  // namespace carom
