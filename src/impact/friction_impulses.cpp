#include "carom/impact/friction_impulses.hpp"

#include <algorithm>

#include "carom/math/constants.hpp"

namespace carom {
namespace {

/// A rack converges in some tens of sweeps. Every sweep lowers the energy, so stopping is safe.
constexpr std::size_t most_friction_sweeps = 1000;

/// A large group gets fewer sweeps, so that it makes this many updates of a contact in all, but
/// never fewer sweeps than the least.
constexpr std::size_t most_friction_updates = 16'000;
constexpr std::size_t least_friction_sweeps = 16;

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

FrictionImpulses::Outcome FrictionImpulses::apply(ContactSystem& system, ContactGroup group,
                                                  std::span<const double> normal_impulses,
                                                  double closing_speed) {
    Cluster& cluster = system.cluster();
    double tolerance = settled_share * closing_speed;
    rows_.clear();
    for (std::size_t i = 0; i < group.size(); ++i) {
        ImpactContact& contact = cluster.contacts[group[i]];
        if (!contact.material.friction.acts() || !(normal_impulses[i] > 0)) continue;
        const Vec3 first_slip = slip_at(cluster, contact);
        const double slip = length(first_slip);
        tolerance = std::max(tolerance, 16 * epsilon * slip);  // spin can dwarf every velocity
        rows_.push_back({&contact, contact.material.friction.at(slip) * normal_impulses[i],
                         slip_mobility(cluster, contact, system.balls_only()), first_slip, Vec3{}});
    }

    if (rows_.empty()) return {};

    const bool exact = rows_.size() == 1 && system.balls_only() && system.selected_locks().empty();
    const std::size_t sweeps = std::clamp(most_friction_updates / rows_.size(),
                                          least_friction_sweeps, most_friction_sweeps);
    bool changed = true;
    for (std::size_t sweep = 0; changed && sweep < sweeps; ++sweep) {
        changed = false;
        for (Row& row : rows_) {
            Vec3 impulse = row.impulse + (1 / row.mobility) * slip_at(cluster, *row.contact);
            if (length_squared(impulse) > square(row.limit)) impulse *= row.limit / length(impulse);
            const Vec3 change = impulse - row.impulse;
            apply_impulse(cluster, *row.contact, change);
            row.impulse = impulse;
            changed = changed || length_squared(row.mobility * change) > square(tolerance);
        }
        if (exact) changed = false;
        system.enforce_locks();
    }

    double lost = 0;
    for (const Row& row : rows_) {
        row.contact->total_impulse += row.impulse;
        lost += dot(row.impulse, row.first_slip + slip_at(cluster, *row.contact)) / 2;
    }
    return {lost, !changed};
}

}  // namespace carom
