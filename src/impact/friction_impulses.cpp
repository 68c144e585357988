#include "carom/impact/friction_impulses.hpp"

#include <algorithm>

#include "carom/math/constants.hpp"

namespace carom {
namespace {

/// A rack converges in some tens of sweeps. Every sweep lowers the energy, so stopping is safe.
constexpr int most_friction_sweeps = 1000;

/// Sweeps end when they change no slip by more than this share of the closing speed.
constexpr double settled_share = 1.0 / 8;

/// The largest eigenvalue of the 2 x 2 matrix that takes a tangential impulse to a change of slip.
double slip_mobility(const Cluster& cluster, const ImpactContact& contact, bool balls_only) {
    const auto sum_over_bodies = [&](auto term) {
        return term(cluster.bodies[contact.a], contact.arm_a) +
               (contact.b == immovable ? 0 : term(cluster.bodies[contact.b], contact.arm_b));
    };
    if (balls_only) {
        return sum_over_bodies([](const ImpactBody& body, Vec3 arm) {
            return body.inverse_mass + body.inverse_inertia.z.z * length_squared(arm);
        });
    }
    const auto entry = [&](Vec3 push, Vec3 slip) {
        return sum_over_bodies([&](const ImpactBody& body, Vec3 arm) {
            return body.inverse_mass * dot(push, slip) +
                   dot(cross(arm, slip), body.inverse_inertia * cross(arm, push));
        });
    };
    const Vec3 u = perpendicular(contact.normal);
    const Vec3 v = cross(contact.normal, u);
    const double uu = entry(u, u);
    const double vv = entry(v, v);
    return (uu + vv) / 2 + std::sqrt(square((uu - vv) / 2) + square(entry(u, v)));
}

Vec3 slip_at(const Cluster& cluster, const ImpactContact& contact) {
    return tangential(contact_velocity(cluster, contact), contact.normal);
}

}  // namespace

double FrictionImpulses::apply(ContactSystem& system, ContactGroup group,
                               std::span<const double> normal_impulses, double closing_speed) {
    Cluster& cluster = system.cluster();
    double tolerance = settled_share * closing_speed;
    grips_.clear();
    for (std::size_t i = 0; i < group.size(); ++i) {
        ImpactContact& contact = cluster.contacts[group[i]];
        if (!contact.material.friction.acts() || !(normal_impulses[i] > 0)) continue;
        const Vec3 first_slip = slip_at(cluster, contact);
        const double slip = length(first_slip);
        tolerance = std::max(tolerance, 16 * epsilon * slip);  // spin can dwarf every velocity
        grips_.push_back({&contact, contact.material.friction.at(slip) * normal_impulses[i],
                          slip_mobility(cluster, contact, system.balls_only()), first_slip,
                          Vec3{}});
    }

    const int sweeps = grips_.size() == 1 && system.balls_only() ? 1 : most_friction_sweeps;
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        bool changed = false;
        for (Grip& grip : grips_) {
            Vec3 impulse = grip.impulse + (1 / grip.mobility) * slip_at(cluster, *grip.contact);
            if (length_squared(impulse) > square(grip.limit))
                impulse *= grip.limit / length(impulse);
            const Vec3 change = impulse - grip.impulse;
            apply_impulse(cluster, *grip.contact, change);
            grip.impulse = impulse;
            changed = changed || length_squared(grip.mobility * change) > square(tolerance);
        }
        if (!changed) break;
    }

    double lost = 0;
    for (const Grip& grip : grips_) {
        grip.contact->total_impulse += grip.impulse;
        lost += dot(grip.impulse, grip.first_slip + slip_at(cluster, *grip.contact)) / 2;
    }
    return lost;
}

}  // namespace carom
