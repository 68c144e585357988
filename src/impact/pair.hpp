#pragma once

#include "carom/math/vector.hpp"

namespace carom {

/// The normal impulse between two balls that touch nothing else, on which all the laws agree:
/// J = (1 + e) m v, with m the reduced mass and v the speed of approach.
constexpr double pair_impulse(double approach_speed, double restitution, double inverse_mass_sum) {
    return (1 + restitution) * approach_speed / inverse_mass_sum;
}

/// The tangential impulse between them: it stops the slip, or is as large as friction allows. An
/// impulse P changes the slip by `mobility` P, which for balls is the same in every direction.
inline Vec3 pair_friction_impulse(Vec3 slip, double mobility, double most) {
    const double slip_squared = length_squared(slip);
    return slip_squared > square(most * mobility) ? most / std::sqrt(slip_squared) * slip
                                                  : (1 / mobility) * slip;
}

}  // namespace carom
