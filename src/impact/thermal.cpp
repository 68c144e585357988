#include "carom/impact/thermal.hpp"

#include <bit>
#include <cmath>
#include <utility>
#include <vector>

#include "carom/math/constants.hpp"
#include "carom/math/portable.hpp"

namespace carom {
namespace {

/// Of the 52 in a double's fraction.
constexpr int ignored_time_bits = 20;

/// A light ball between a thermal wall and a heavy ball goes to and fro within one impact. After
/// this many draws the wall is elastic for the rest of it.
constexpr int most_emissions = 64;

/// Gives the ball its new velocity, and returns the work that this takes.
double emit_from_wall(Cluster& cluster, ThermalContact& wall, double closing_speed,
                      int dimensions) {
    ImpactContact& contact = cluster.contacts[wall.contact];
    ImpactBody& ball = cluster.bodies[contact.a];
    const double mass = 1 / ball.inverse_mass;
    const Vec3 before = ball.velocity;
    ball.velocity =
        contact.surface_velocity +
        thermal_velocity(-contact.normal, mass, wall.temperature, dimensions, wall.random);
    const Vec3 on_wall = mass * (before - ball.velocity);
    contact.book(dot(on_wall, contact.normal), closing_speed);
    contact.total_impulse += on_wall;
    return -dot(on_wall, before + ball.velocity) / 2;
}

/// Applies the law once more, and adds what it does to the contacts' books and to `outcome`.
void resolve_again(ImpactResolver& resolver, Cluster& cluster, const ImpactRules& rules,
                   ImpactOutcome& outcome) {
    const std::vector<ImpactContact> earlier = cluster.contacts;
    const ImpactOutcome again = resolver.resolve(cluster, rules);
    for (std::size_t i = 0; i < earlier.size(); ++i) {
        ImpactContact& contact = cluster.contacts[i];
        if (earlier[i].impulse > 0) contact.approach_speed = earlier[i].approach_speed;
        contact.impulse += earlier[i].impulse;
        contact.total_impulse += earlier[i].total_impulse;
    }
    outcome.rounds += again.rounds;
    outcome.capped = outcome.capped || again.capped;
    outcome.cut_short = outcome.cut_short || again.cut_short;
    outcome.closing_speed = again.closing_speed;
    outcome.energy_added += again.energy_added;
    outcome.lost += again.lost;
    outcome.work += again.work;
}

}  // namespace

Vec3 thermal_velocity(Vec3 normal_towards_ball, double mass, double temperature, int dimensions,
                      Random& random) {
    // The inverse of the distribution 1 - exp(-v^2 / 2).
    const double away = std::sqrt(-2 * portable::log1p(-random.uniform()));
    Vec3 maxwell;
    for (int axis = 0; axis < dimensions; ++axis) maxwell[axis] = random.normal();
    return std::sqrt(temperature / mass) *
           (away * normal_towards_ball + tangential(maxwell, normal_towards_ball));
}

Random thermal_random(std::uint64_t seed, std::uint32_t body, std::uint32_t wall, double time) {
    // To the nearest, so that a round time lies in the middle of those that count as the same.
    const std::uint64_t half = std::uint64_t{1} << (ignored_time_bits - 1);
    Digest meeting;
    meeting.add((std::bit_cast<std::uint64_t>(time + 0.0) + half) >> ignored_time_bits);
    meeting.add(std::uint64_t{body} << 32 | wall);
    return Random(seed, meeting.value());
}

ImpactOutcome resolve_with_thermal_walls(ImpactResolver& resolver, Cluster& cluster,
                                         const ImpactRules& rules, std::span<ThermalContact> walls,
                                         int dimensions) {
    for (const ThermalContact& wall : walls) {
        cluster.contacts[wall.contact].material = {};
        cluster.contacts[wall.contact].closing_floor = infinity;
    }
    ImpactOutcome outcome = resolver.resolve(cluster, rules);
    for (int pass = 1;; ++pass) {
        bool emitted = false;
        for (ThermalContact& wall : walls) {
            ImpactContact& contact = cluster.contacts[wall.contact];
            if (pass == most_emissions) contact.closing_floor = 0;
            const double closing = dot(contact_velocity(cluster, contact), contact.normal);
            if (!std::exchange(wall.is_due, false) && closing <= outcome.closing_speed) continue;
            outcome.work += emit_from_wall(cluster, wall, closing, dimensions);
            emitted = true;
        }
        if (!emitted || cluster.contacts.size() == 1) break;
        resolve_again(resolver, cluster, rules, outcome);
        if (pass == most_emissions) break;
    }
    for (const ThermalContact& wall : walls) cluster.contacts[wall.contact].closing_floor = 0;
    return outcome;
}

}  // namespace carom
