#pragma once

#include <algorithm>

namespace carom {

/// Coulomb friction: a constant coefficient, or the one fitted to pool balls, which falls with the
/// speed of slip.
struct Friction {
    double coefficient = 0;  ///< unused when fitted
    bool fitted = false;

    [[nodiscard]] constexpr bool acts() const { return fitted || coefficient > 0; }

    /// The coefficient at a slip speed, which for fitted friction is in m/s.
    [[nodiscard]] double at(double slip_speed) const;

    friend constexpr bool operator==(const Friction&, const Friction&) = default;
};

/// How a surface, or a contact between two, responds to an impact.
struct Material {
    double restitution = 1;
    Friction friction;

    friend constexpr bool operator==(const Material&, const Material&) = default;
};

/// Two bodies take the lower restitution and the higher friction; fitted friction outranks any.
constexpr Material between(const Material& a, const Material& b) {
    return {std::min(a.restitution, b.restitution),
            {std::max(a.friction.coefficient, b.friction.coefficient),
             a.friction.fitted || b.friction.fitted}};
}

}  // namespace carom
