#include "carom/engine/event/persistent_contacts.hpp"

#include <algorithm>

namespace carom::event {
namespace {

/// In radii. Hops are invisible at this height, yet far above the contact tolerance; a lower one
/// would cost more events.
constexpr double hop_height = 2e-6;

/// On cloth, in m/s. A hop then lasts 5 ms, so the hardest topspin is spent in a few hundred, and
/// the speed alone would roll a ball 0.06 mm.
constexpr double cloth_hop_speed = 0.005;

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

void stop_if_crawling(const World& world, BallCluster& group) {
    const auto crawls = [](Vec3 velocity) {
        return length_squared(velocity) < square(cloth_crawl);
    };
    std::vector<ImpactBody>& balls = group.cluster.bodies;
    if (!std::all_of(balls.begin(), balls.end(),
                     [&](const ImpactBody& ball) { return crawls(ball.velocity); }))
        return;
    for (std::size_t i = 0; i < balls.size(); ++i) {
        Vec3& spin = balls[i].spin;
        balls[i].velocity = {};
        if (crawls(world.balls.radius(group.members[i].ball) * horizontal(spin)))
            spin = spin.z * unit_z;
    }
}

/// A phase too brief to move its ball says nothing of what presses it: a ball that is trapped
/// against a rail stops at once after every nudge.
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

double PersistentContacts::settle(const World& world, BallCluster& group, ImpactResolver& resolver,
                                  const ImpactRules& rules, bool collapsing) {
    const bool on_cloth = rules.table != nullptr;
    if (on_cloth) stop_if_crawling(world, group);
    find_free_phases(world, group);
    if (!on_cloth && world.balls.paths_curve() && make_persistent(world, group, resolver)) return 0;

    double gain = 0;
    for (int pass = 0; pass < most_hop_passes && ask_for_hops(world, group, collapsing); ++pass) {
        const std::optional<double> added = resolver.separate(group.cluster, rules);
        if (!added) {
            halt(group);
            break;
        }
        gain += *added;
        if (!on_cloth) {
            // Only a gain over the whole impact is owed; hops may well undo what it has just lost.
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
    return std::max(0.0, gain);
}

void PersistentContacts::halt(BallCluster& group) {
    for (ImpactBody& body : group.cluster.bodies) body.velocity = body.spin = {};
    phases_.assign(group.members.size(), {.motion = Motion::resting});
}

void PersistentContacts::find_free_phases(const World& world, const BallCluster& group) {
    phases_.clear();
    for (std::size_t i = 0; i < group.members.size(); ++i) {
        const ImpactBody& body = group.cluster.bodies[i];
        phases_.push_back(
            world.balls.free_phase(group.members[i].ball, body.velocity, body.spin, world.now));
    }
}

/// Returns whether it found a pressed contact that had not asked yet.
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
void PersistentContacts::find_loads(const World& world, const BallCluster& group,
                                    ImpactResolver& resolver) {
    const Vec3 gravity = world.scene->gravity;
    loads_.clear();
    load_sources_.clear();
    for (std::size_t i = 0; i < group.links.size(); ++i) {
        const ImpactContact& contact = group.cluster.contacts[i];
        const double opening = -dot(contact_velocity(group.cluster, contact), contact.normal);
        if (opening >= hop_speed(length(gravity), contact, group.links[i].tolerances)) continue;
        loads_.contacts.push_back({.a = contact.a, .b = contact.b, .normal = contact.normal});
        load_sources_.push_back(i);
    }
    if (loads_.contacts.empty()) return;
    for (const ImpactBody& body : group.cluster.bodies)
        loads_.bodies.push_back({gravity, {}, body.inverse_mass});
    resolver.separate(loads_, {});
    for (ImpactBody& body : loads_.bodies) {
        if (length(body.velocity) < balanced_share * length(gravity)) body.velocity = {};
    }
}

/// Whether constant accelerations describe a loaded contact until the next impact.
bool PersistentContacts::can_persist(const World& world, const BallCluster& group,
                                     std::size_t load) const {
    const ImpactContact& contact = group.cluster.contacts[load_sources_[load]];
    const Barrier* barrier = group.links[load_sources_[load]].barrier;
    const double slow = 2 * hop_speed(length(world.scene->gravity), contact,
                                      group.links[load_sources_[load]].tolerances);
    const double slip =
        length(tangential(contact_velocity(group.cluster, contact), contact.normal));
    const auto is_balanced = [&](std::uint32_t body) {
        return loads_.bodies[body].velocity == Vec3{};
    };
    const auto speed_of = [&](std::uint32_t body) {
        return length(group.cluster.bodies[body].velocity);
    };

    const bool rough = contact.material.friction.acts();
    if (barrier != nullptr && barrier->is_flat()) {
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
    find_loads(world, group, resolver);
    const double least_load = balanced_share * length(world.scene->gravity);
    held_.clear();
    std::size_t loaded = 0;
    for (std::size_t load = 0; load < loads_.contacts.size(); ++load) {
        const ImpactContact& contact = loads_.contacts[load];
        const double lighter =
            std::max(loads_.bodies[contact.a].inverse_mass,
                     contact.b == immovable ? 0 : loads_.bodies[contact.b].inverse_mass);
        if (contact.impulse * lighter <= least_load) continue;
        if (!can_persist(world, group, load)) return false;
        load_sources_[loaded++] = load_sources_[load];
    }
    if (loaded == 0) return false;
    load_sources_.resize(loaded);

    // What is left of the last bounce is dropped. A flat wall and its mirror image hold a ball to
    // it.
    held_.bodies = group.cluster.bodies;
    for (const std::size_t source : load_sources_) {
        const ImpactContact& contact = group.cluster.contacts[source];
        const Barrier* barrier = group.links[source].barrier;
        if (barrier != nullptr && barrier->is_flat()) {
            held_.contacts.push_back({.a = contact.a, .normal = contact.normal});
            held_.contacts.push_back({.a = contact.a, .normal = -contact.normal});
            continue;
        }
        for (const std::uint32_t body : {contact.a, contact.b}) {
            if (body == immovable) continue;
            held_.bodies[body].velocity = {};
            if (contact.material.friction.acts()) held_.bodies[body].spin = {};
        }
    }
    if (!held_.contacts.empty()) resolver.separate(held_, {});

    for (std::size_t body = 0; body < phases_.size(); ++body) {
        ImpactBody& after = held_.bodies[body];
        if (length(after.velocity) < balanced_share * length(group.cluster.bodies[body].velocity)) {
            after.velocity = {};
        }
        phases_[body].acceleration = loads_.bodies[body].velocity;
    }
    group.cluster.bodies = held_.bodies;
    for (const std::size_t source : load_sources_) {
        const BallCluster::Link& link = group.links[source];
        if (link.barrier == nullptr) continue;
        const std::uint32_t body = group.cluster.contacts[source].a;
        const BallPath path{group.members[body].path.position, group.cluster.bodies[body].velocity,
                            phases_[body].acceleration};
        phases_[body].duration =
            std::min(phases_[body].duration, link.barrier->time_to_pass(path, link.tolerances));
    }
    return true;
}

}  // namespace carom::event
