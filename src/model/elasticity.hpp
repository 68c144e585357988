#pragma once

#include <cmath>

namespace carom {

/// The elastic constants of a ball's material.
struct Elasticity {
    double young_modulus = 0;     ///< 0 for a rigid body
    double poisson_ratio = 0.34;  ///< that of a pool ball

    [[nodiscard]] constexpr bool is_rigid() const { return young_modulus == 0; }

    /// This body's part of 1 / E*.
    [[nodiscard]] constexpr double compliance() const {
        return is_rigid() ? 0 : (1 - poisson_ratio * poisson_ratio) / young_modulus;
    }

    friend constexpr bool operator==(const Elasticity&, const Elasticity&) = default;
};

/// The k of Hertz's law F = k depth^1.5: (4/3) E* sqrt(R*), where 1 / E* is the sum of the two
/// compliances and 1 / R* that of the curvatures (Johnson, Contact Mechanics, section 4.2).
inline double hertz_stiffness(double compliance_sum, double reduced_radius) {
    return 4 * std::sqrt(reduced_radius) / (3 * compliance_sum);
}

}  // namespace carom
