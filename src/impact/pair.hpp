#pragma once

namespace carom {

/// The normal impulse between two balls that touch nothing else, on which all the laws agree:
/// J = (1 + e) m v, with m the reduced mass and v the speed of approach.
constexpr double pair_impulse(double approach_speed, double restitution, double inverse_mass_sum) {
    return (1 + restitution) * approach_speed / inverse_mass_sum;
}

}  // namespace carom
