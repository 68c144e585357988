#pragma once

#include "carom/engine/observer.hpp"
#include "carom/engine/step/world/world.hpp"

namespace carom::step {

/// Sums the normal impulses, or forces, at the points of one pair into one at their centre of
/// pressure.
struct Resultant {
    double size = 0;
    Vec3 normal;  ///< this and the arm are summed with each point's impulse as its weight
    Vec3 arm;     ///< from a's centre of mass
    double approach_speed = 0;

    void add(Vec3 point_normal, Vec3 arm_a, double impulse, double point_approach) {
        if (impulse <= 0) return;
        size += impulse;
        normal += impulse * point_normal;
        arm += impulse * arm_a;
        approach_speed = std::max(approach_speed, point_approach);
    }
};

/// The row of the log for a resultant that is not zero, without its time and number.
[[nodiscard]] Collision collision_of(const World& world, const Pair& pair, const Resultant& sum);

/// Of the normal forces that a lasting contact carried when it was last solved.
[[nodiscard]] Resultant resultant_force(const World& world, const Pair& pair);

/// All that it carried on b, friction included.
[[nodiscard]] Vec3 whole_force(const World& world, const Pair& pair);

/// What a snapshot shows of a lasting contact with this resultant and this whole force on b.
[[nodiscard]] ContactForce contact_force_of(const World& world, const Pair& pair,
                                            const Resultant& sum, Vec3 force);

/// The part of the virial that an impulse on b makes; none if b is a wall.
[[nodiscard]] double virial_of(const World& world, const Pair& pair, Vec3 impulse);

}  // namespace carom::step
