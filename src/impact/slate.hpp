#pragma once

#include "carom/math/vector.hpp"
#include "carom/model/table.hpp"

namespace carom {

/// A hop lower than this, in metres, is dropped. It is a tenth of the cloth's thickness.
inline constexpr double lowest_hop = 1e-4;

/// The bed of a table, for a ball that can leave it: a wall with the cloth's restitution and
/// sliding friction. Impulses and energies are per unit mass.
class Slate {
public:
    Slate() = default;
    Slate(const Cloth& cloth, double gravity) : cloth_(cloth), gravity_(gravity) {}

    struct Contact {
        double impulse = 0;  ///< upward
        double lost = 0;
    };

    /// Bounces a ball that comes down on it. A rebound too low to matter is dropped, but not its
    /// friction.
    Contact land(double radius, Vec3& velocity, Vec3& spin) const;

    /// Whether a ball this far above the cloth, at this vertical speed, stays below `lowest_hop`.
    [[nodiscard]] bool is_low_hop(double height, double vertical_speed) const {
        return 2 * gravity_ * (lowest_hop - height) > vertical_speed * vertical_speed;
    }

    /// Ends such a hop at once, with the friction of its landing. Returns the kinetic energy lost.
    double drop_hop(double radius, Vec3& velocity, Vec3& spin) const;

    /// The cloth's friction, rolling resistance and decay of spin over a short `time`, in which the
    /// slate has pushed the ball up by `impulse`.
    void resist(double radius, double impulse, double time, Vec3& velocity, Vec3& spin) const;

    [[nodiscard]] double restitution_at(double speed) const { return cloth_.restitution.at(speed); }

private:
    struct FrictionOutcome {
        double lost;
        bool rolls;
    };

    FrictionOutcome apply_friction(double radius, double impulse, Vec3& velocity, Vec3& spin) const;

    Cloth cloth_;
    double gravity_ = 0;
};

}  // namespace carom
