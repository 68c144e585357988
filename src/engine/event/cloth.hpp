#pragma once

#include "carom/engine/event/ball_path.hpp"
#include "carom/model/table.hpp"

namespace carom::event {

/// A ball on cloth, after Leckie and Greenspan (2006). Its lowest point slips at u = v + R Z x w.
/// Friction against u keeps its direction while u shrinks 7/2 times as fast as v changes, so the
/// ball slides along a parabola, rolls in a straight line, and spins in place, in that order. The
/// spin about the vertical decays on its own throughout.
///
/// The cloth is the same in all directions, and does nothing to a ball in flight.
class ClothMotion {
public:
    ClothMotion() = default;
    ClothMotion(const Cloth& cloth, double gravity)
        : sliding_(cloth.sliding * gravity),
          rolling_(cloth.rolling * gravity),
          spin_decay_(cloth.spin_decay) {}

    [[nodiscard]] Phase phase_of(double radius, Vec3 velocity, Vec3 spin) const;

    /// The spin some time into a phase.
    [[nodiscard]] Vec3 spin_after(const Phase& phase, double radius, Vec3 spin, double time) const;

    /// The work done against the cloth over some time of a phase, per unit of mass.
    [[nodiscard]] double loss_over(const Phase& phase, double radius, Vec3 velocity, Vec3 spin,
                                   double time) const;

    /// At the end of a phase, makes exact what it has brought about: no slip, no speed or no spin.
    static void finish(Motion motion, double radius, Vec3& velocity, Vec3& spin);

private:
    double sliding_ = 0;  ///< m/s^2
    double rolling_ = 0;  ///< m/s^2
    double spin_decay_ = 0;
};

}  // namespace carom::event
