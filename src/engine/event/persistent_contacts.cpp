#include "carom/engine/event/persistent_contacts.hpp"

#include <algorithm>
#include <utility>

#include "carom/engine/event/hops.hpp"

namespace carom::event {
namespace {

/// A push changes which way balls on cloth accelerate, and so may press other contacts. Those left
/// after this many passes come up as events of their own.
constexpr int most_hop_passes = 4;

/// Less than this share of gravity, or of a speed, is what rounding leaves of none.
constexpr double balanced_share = 1e-9;

/// Far from the origin, a hop must also clear the rounding of positions.
double hop_speed(double closing_acceleration, const ImpactContact& contact,
                 const Tolerances& tolerances) {
    return std::sqrt(2 * closing_acceleration *
                     std::max(hop_height * contact.reduced_radius, 16 * tolerances.slop));
}

/// Impacts on cloth can halve speeds for ever, in ever less time. Balls this slow, in m/s, would go
/// no farther than the rounding of their positions, and a cluster of them is stopped.
constexpr double cloth_crawl = 1e-8;

// These take a ball's velocity or spin away, and return the energy that goes with it.
double stop_moving(ImpactBody& ball) {
    return length_squared(std::exchange(ball.velocity, {})) / ball.inverse_mass / 2;
}
double stop_spinning(ImpactBody& ball) {
    return length_squared(std::exchange(ball.spin, {})) / ball.inverse_inertia.z.z / 2;
}

/// Returns the energy that it takes.
double stop_if_crawling(const World& world, BallCluster& group) {
    const auto crawls = [](Vec3 velocity) {
        return length_squared(velocity) < square(cloth_crawl);
    };
    std::vector<ImpactBody>& balls = group.cluster.bodies;
    if (!std::all_of(balls.begin(), balls.end(),
                     [&](const ImpactBody& ball) { return crawls(ball.velocity); }))
        return 0;
    double lost = 0;
    for (std::size_t i = 0; i < balls.size(); ++i) {
        lost += stop_moving(balls[i]);
        Vec3& spin = balls[i].spin;
        if (!crawls(world.balls.radius(group.members[i].ball) * horizontal(spin))) continue;
        lost += length_squared(horizontal(spin)) / balls[i].inverse_inertia.z.z / 2;
        spin = spin.z * unit_z;
    }
    return lost;
}

/// The phase, or none if it is too brief to move its ball by the slop. A ball that is trapped
/// against a rail has such a phase after every hop, and its acceleration presses nothing.
Phase unless_brief(const Phase& phase, const Tolerances& tolerances) {
    const bool brief =
        largest_magnitude(phase.acceleration) * square(phase.duration) < tolerances.slop;
    return brief ? Phase{} : phase;
}

/// Twice the kinetic energy of translation.
double twice_kinetic(const Cluster& cluster) {
    double sum = 0;
    for (const ImpactBody& body : cluster.bodies)
        sum += length_squared(body.velocity) / body.inverse_mass;
    return sum;
}

/// Takes what hops have added back out of the cluster's speed, if there is plenty to take it from,
/// so that an elastic ball keeps its energy as it hops along a curved wall. Returns what is left.
double repay(Cluster& cluster, double gain) {
    constexpr double plenty = 100;
    const double energy = twice_kinetic(cluster) / 2;
    if (gain <= 0 || energy < plenty * gain) return gain;
    for (ImpactBody& body : cluster.bodies) body.velocity *= std::sqrt(1 - gain / energy);
    return 0;
}

}  // namespace

PersistentContacts::Outcome PersistentContacts::settle(const World& world, BallCluster& group,
                                                       ImpactResolver& resolver,
                                                       const ImpactRules& rules, bool collapsing) {
    const bool on_cloth = rules.table != nullptr;
    outcome_ = {.lost = on_cloth ? stop_if_crawling(world, group) : 0};
    supports_.clear();
    find_free_phases(world, group);
    if (!on_cloth && world.balls.paths_curve() && make_persistent(world, group, resolver))
        return outcome_;

    double gain = 0;
    for (int pass = 0; pass < most_hop_passes && ask_for_hops(world, group, collapsing); ++pass) {
        const std::optional<double> added = resolver.separate(group.cluster, rules);
        if (!added) {
            outcome_.lost += halt(world, group, resolver);
            break;
        }
        gain += *added;
        if (!on_cloth) {
            // Repay only a net gain over the whole impact, which may have lost more than hops add.
            double before = 0;
            for (const BallCluster::Member& member : group.members) {
                before += world.balls.kind(member.ball).mass * length_squared(member.path.velocity);
            }
            before *= square(world.balls.clock().decay(world.now));
            gain =
                repay(group.cluster, std::min(gain, (twice_kinetic(group.cluster) - before) / 2));
        }
        find_free_phases(world, group);
    }
    outcome_.energy_added = std::max(0.0, gain);
    for (const ImpactContact& contact : group.cluster.contacts)
        outcome_.hops += contact.least_separation > 0 ? 1 : 0;
    return outcome_;
}

double PersistentContacts::halt(const World& world, BallCluster& group, ImpactResolver& resolver) {
    double lost = 0;
    for (ImpactBody& body : group.cluster.bodies) lost += stop_moving(body) + stop_spinning(body);
    phases_.assign(group.members.size(), {.motion = Motion::resting});
    supports_.clear();
    if (world.balls.paths_curve() && !world.scene->table) find_supports(world, group, resolver);
    return lost;
}

void PersistentContacts::find_free_phases(const World& world, const BallCluster& group) {
    phases_.clear();
    for (std::size_t i = 0; i < group.members.size(); ++i) {
        const ImpactBody& body = group.cluster.bodies[i];
        phases_.push_back(
            world.balls.free_phase(group.members[i].ball, body.velocity, body.spin, world.now));
    }
}

/// Sets a `least_separation` on each pressed contact that lacks one, and says if there were any.
bool PersistentContacts::ask_for_hops(const World& world, BallCluster& group,
                                      bool collapsing) const {
    double fastest = 0;
    for (const ImpactBody& body : group.cluster.bodies)
        fastest = std::max(fastest, largest_magnitude(body.velocity));

    bool asked = false;
    for (std::size_t i = 0; i < group.links.size(); ++i) {
        ImpactContact& contact = group.cluster.contacts[i];
        const BallCluster::Link& link = group.links[i];
        const bool in_circle =
            link.barrier != nullptr && link.barrier->type == Barrier::Type::circle;
        if (contact.least_separation > 0 || !(world.balls.paths_curve() || in_circle)) continue;

        const Phase own = unless_brief(phases_[contact.a], link.tolerances);
        const Phase other =
            contact.b == immovable ? Phase{} : unless_brief(phases_[contact.b], link.tolerances);
        const double force =
            largest_magnitude(own.acceleration) + largest_magnitude(other.acceleration);
        const double time = std::min(own.duration, other.duration);
        const Proximity proximity = group.proximity(world, i, own.acceleration, other.acceleration);

        double speed = 0;
        if (is_pressed(proximity, force, time, link.tolerances.slop)) {
            // On cloth, a hop need not outlast the force.
            speed = world.scene->table
                        ? std::min(cloth_hop_speed, proximity.closing_acceleration * time)
                        : hop_speed(proximity.closing_acceleration, contact, link.tolerances);
        } else if (collapsing && world.balls.paths_curve()) {
            speed = world.scene->table
                        ? std::min(cloth_hop_speed, fastest / 4)
                        : hop_speed(length(world.scene->gravity), contact, link.tolerances);
        }
        if (speed == 0 || -proximity.closing_speed >= speed) continue;
        contact.least_separation = speed;
        asked = true;
    }
    return asked;
}

/// The forces that stop gravity from closing the slow contacts obey the same law as the impulses
/// that stop a velocity (Gauss's principle of least constraint).
void PersistentContacts::find_supports(const World& world, const BallCluster& group,
                                       ImpactResolver& resolver) {
    const Vec3 gravity = world.scene->gravity;
    loads_.clear();
    for (std::size_t i = 0; i < group.links.size(); ++i) {
        const ImpactContact& contact = group.cluster.contacts[i];
        const double opening = -dot(contact_velocity(group.cluster, contact), contact.normal);
        if (opening >= hop_speed(length(gravity), contact, group.links[i].tolerances)) continue;
        loads_.contacts.push_back({.a = contact.a, .b = contact.b, .normal = contact.normal});
        supports_.push_back({i});
    }
    if (supports_.empty()) return;
    for (const ImpactBody& body : group.cluster.bodies)
        loads_.bodies.push_back({gravity, {}, body.inverse_mass});
    resolver.separate(loads_, {});

    const double negligible = balanced_share * length(gravity);
    for (ImpactBody& body : loads_.bodies) {
        if (length(body.velocity) < negligible) body.velocity = {};
    }
    for (std::size_t i = 0; i < supports_.size(); ++i) {
        const ImpactContact& load = loads_.contacts[i];
        const double lighter =
            std::max(loads_.bodies[load.a].inverse_mass,
                     load.b == immovable ? 0 : loads_.bodies[load.b].inverse_mass);
        if (load.impulse * lighter > negligible) supports_[i].force = load.impulse;
    }
    std::erase_if(supports_, [](const Support& support) { return support.force == 0; });
}

/// Whether constant accelerations describe a support until the next impact.
bool PersistentContacts::can_persist(const World& world, const BallCluster& group,
                                     const Support& support) const {
    const ImpactContact& contact = group.cluster.contacts[support.link];
    const BallCluster::Link& link = group.links[support.link];
    const double slow = 2 * hop_speed(length(world.scene->gravity), contact, link.tolerances);
    const double slip =
        length(tangential(contact_velocity(group.cluster, contact), contact.normal));
    const auto is_balanced = [&](std::uint32_t body) {
        return loads_.bodies[body].velocity == Vec3{};
    };
    const auto speed_of = [&](std::uint32_t body) {
        return length(group.cluster.bodies[body].velocity);
    };

    const bool rough = contact.material.friction.acts();
    if (link.barrier != nullptr && link.barrier->is_flat()) {
        return !rough ||
               (is_balanced(contact.a) && slip <= balanced_share * (speed_of(contact.a) + slow));
    }
    const auto is_still = [&](std::uint32_t body) {
        return body == immovable || (is_balanced(body) && speed_of(body) < slow);
    };
    return is_still(contact.a) && is_still(contact.b) && (!rough || slip < slow);
}

bool PersistentContacts::make_persistent(const World& world, BallCluster& group,
                                         ImpactResolver& resolver) {
    find_supports(world, group, resolver);
    const auto persists = [&](const Support& support) {
        return can_persist(world, group, support);
    };
    if (!std::all_of(supports_.begin(), supports_.end(), persists)) supports_.clear();
    if (supports_.empty()) return false;

    drop_last_bounce(group, resolver);
    for (std::size_t body = 0; body < phases_.size(); ++body)
        phases_[body].acceleration = loads_.bodies[body].velocity;
    for (const Support& support : supports_) {
        const BallCluster::Link& link = group.links[support.link];
        if (link.barrier == nullptr) continue;
        const std::uint32_t body = group.cluster.contacts[support.link].a;
        const BallPath path{group.members[body].path.position, group.cluster.bodies[body].velocity,
                            phases_[body].acceleration};
        phases_[body].duration =
            std::min(phases_[body].duration, link.barrier->time_to_pass(path, link.tolerances));
    }
    return true;
}

/// A ball on a flat wall keeps its velocity along it: two opposite contacts hold it to the plane.
/// Any other support stops its balls.
void PersistentContacts::drop_last_bounce(BallCluster& group, ImpactResolver& resolver) {
    held_.clear();
    held_.bodies = group.cluster.bodies;
    for (const Support& support : supports_) {
        const ImpactContact& contact = group.cluster.contacts[support.link];
        const Barrier* barrier = group.links[support.link].barrier;
        if (barrier != nullptr && barrier->is_flat()) {
            held_.contacts.push_back({.a = contact.a, .normal = contact.normal});
            held_.contacts.push_back({.a = contact.a, .normal = -contact.normal});
            continue;
        }
        for (const std::uint32_t body : {contact.a, contact.b}) {
            if (body == immovable) continue;
            outcome_.lost += stop_moving(held_.bodies[body]);
            if (contact.material.friction.acts())
                outcome_.lost += stop_spinning(held_.bodies[body]);
        }
    }
    if (!held_.contacts.empty()) outcome_.lost -= resolver.separate(held_, {}).value_or(0);

    for (std::size_t body = 0; body < held_.bodies.size(); ++body) {
        ImpactBody& after = held_.bodies[body];
        if (length(after.velocity) < balanced_share * length(group.cluster.bodies[body].velocity)) {
            after.velocity = {};
        }
    }
    group.cluster.bodies = held_.bodies;
}

}  // namespace carom::event
