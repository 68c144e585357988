#pragma once

#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "carom/math/matrix.hpp"
#include "carom/model/material.hpp"

namespace carom {

/// A contact is closing when its normal speed exceeds this share of the cluster's largest speed
/// before the impact. That is a few thousand roundings: above the noise that the rounds leave, and
/// far below anything physical.
inline constexpr double closing_threshold = 1e-12;

/// A movable body as an impact sees it. Positions are frozen, so it has none.
struct ImpactBody {
    Vec3 velocity;
    Vec3 spin;
    double inverse_mass = 0;
    Mat3 inverse_inertia;  ///< about the centre of mass, in world axes; in 2D only z.z matters
};

/// Stands for a wall or a static body as the second side of a contact.
inline constexpr std::uint32_t immovable = std::numeric_limits<std::uint32_t>::max();

struct ImpactContact {
    std::uint32_t a = 0;          ///< into Cluster::bodies
    std::uint32_t b = immovable;  ///< likewise, or `immovable`
    Vec3 normal;                  ///< unit, from a to b
    Vec3 arm_a;                   ///< from a's centre of mass to the contact point
    Vec3 arm_b;
    Material material;
    double reduced_radius = 1;  ///< 1 / (1/Ra + 1/Rb); it sets the stiffness under the hertz law
    bool cushion = false;       ///< b is a table's cushion, and `normal` is level

    /// If positive, the contact is left opening at least this fast. Solvers ask for it where a
    /// force presses two bodies together, to put off their next impact.
    double least_separation = 0;

    /// The velocity of an `immovable` b's surface at the contact point. No impulse changes it.
    Vec3 surface_velocity;

    /// Closing no faster than this, it takes no part in a round. The step solver leaves slow pulses
    /// through a lasting contact to the contact's own force.
    double closing_floor = 0;

    // The law fills these in.
    double approach_speed = 0;  ///< along the normal, when the contact first carried an impulse
    double impulse = 0;         ///< along the normal, summed over the rounds
    Vec3 total_impulse;         ///< all that b received from a, friction included

    /// Records a normal impulse that met this speed of approach.
    void book(double normal_impulse, double closing_speed) {
        if (impulse == 0) approach_speed = closing_speed > 0 ? closing_speed : 0;
        impulse += normal_impulse;
    }
};

/// Bodies linked by touching contacts, with the walls that they touch. For the sequential law the
/// contacts must be in ascending order of their bodies in the scene.
struct Cluster {
    std::vector<ImpactBody> bodies;
    std::vector<ImpactContact> contacts;

    void clear() {
        bodies.clear();
        contacts.clear();
    }
};

/// The velocity of a's material at the contact, relative to b's.
inline Vec3 contact_velocity(const Cluster& cluster, const ImpactContact& contact) {
    const ImpactBody& a = cluster.bodies[contact.a];
    const Vec3 of_a = a.velocity + cross(a.spin, contact.arm_a);
    if (contact.b == immovable) return of_a - contact.surface_velocity;
    const ImpactBody& b = cluster.bodies[contact.b];
    return of_a - (b.velocity + cross(b.spin, contact.arm_b));
}

/// Gives `impulse` to b and its opposite to a, at the contact point.
inline void apply_impulse(Cluster& cluster, const ImpactContact& contact, Vec3 impulse) {
    ImpactBody& a = cluster.bodies[contact.a];
    a.velocity -= a.inverse_mass * impulse;
    a.spin -= a.inverse_inertia * cross(contact.arm_a, impulse);
    if (contact.b == immovable) return;
    ImpactBody& b = cluster.bodies[contact.b];
    b.velocity += b.inverse_mass * impulse;
    b.spin += b.inverse_inertia * cross(contact.arm_b, impulse);
}

/// The work that moving walls have done on the bodies: each impulse times its surface's velocity.
inline double surface_work(const Cluster& cluster) {
    double work = 0;
    for (const ImpactContact& contact : cluster.contacts) {
        if (contact.b == immovable) work -= dot(contact.total_impulse, contact.surface_velocity);
    }
    return work;
}

/// Stops a ball on a table from rising or sinking, and returns the energy that this takes.
inline double drop_vertical_velocity(ImpactBody& ball) {
    const double speed = std::exchange(ball.velocity.z, 0);
    return speed / ball.inverse_mass * speed / 2;
}

}  // namespace carom
