#include "carom/engine/event/persistent_contacts.hpp"

#include <algorithm>
#include <utility>

#include "carom/engine/event/hops.hpp"
#include "carom/math/portable.hpp"

namespace carom::event {
namespace {

/// A push changes which way balls on cloth accelerate, and so may press other contacts. Those left
/// after this many passes come up as events of their own.
constexpr int most_hop_passes = 4;

/// Less than this share of gravity, or of a speed, is what rounding leaves of none.
constexpr double balanced_share = 1e-9;

/// Balls that have been halted on a shaken wall are looked at again after this share of a cycle.
constexpr double halted_cycle = 1.0 / 64;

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

/// Two opposite contacts, which hold a ball to a plane that moves with this velocity.
void hold_both_ways(Cluster& cluster, const ImpactContact& contact, Vec3 surface_velocity) {
    for (const Vec3 normal : {contact.normal, -contact.normal}) {
        cluster.contacts.push_back({.a = contact.a,
                                    .b = contact.b,
                                    .normal = normal,
                                    .surface_velocity = surface_velocity});
    }
}

Vec3 acceleration_of(const World& world, const BallCluster::Link& link) {
    return link.drive() != nullptr ? link.drive()->acceleration_at(world.elapsed()) : Vec3{};
}

}  // namespace

PersistentContacts::Outcome PersistentContacts::settle(const World& world, BallCluster& group,
                                                       ImpactResolver& resolver,
                                                       const ImpactRules& rules, bool collapsing) {
    const bool on_cloth = rules.table != nullptr;
    outcome_ = {.lost = on_cloth ? stop_if_crawling(world, group) : 0};
    supports_.clear();
    rides_.assign(group.members.size(), std::nullopt);
    find_free_phases(world, group);
    const bool can_bear = world.balls.paths_curve() || group.has_moving_wall;
    if (!on_cloth && can_bear && make_persistent(world, group, resolver)) return outcome_;

    const double work_of_law = group.has_moving_wall ? surface_work(group.cluster) : 0;
    double gain = 0;
    for (int pass = 0; pass < most_hop_passes && ask_for_hops(world, group, collapsing); ++pass) {
        const std::optional<double> added = resolver.separate(group.cluster, rules);
        if (!added) {
            stop_all(world, group, resolver);
            break;
        }
        gain += *added;
        const auto is_thermal = [&](const auto& link) {
            return link.temperature(world).has_value();
        };
        if (!on_cloth && !group.has_moving_wall && std::ranges::none_of(group.links, is_thermal)) {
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
    if (group.has_moving_wall) outcome_.work += surface_work(group.cluster) - work_of_law;
    for (const ImpactContact& contact : group.cluster.contacts)
        outcome_.hops += contact.least_separation > 0 ? 1 : 0;
    return outcome_;
}

PersistentContacts::Outcome PersistentContacts::halt(const World& world, BallCluster& group,
                                                     ImpactResolver& resolver) {
    outcome_ = {};
    stop_all(world, group, resolver);
    return outcome_;
}

void PersistentContacts::stop_all(const World& world, BallCluster& group,
                                  ImpactResolver& resolver) {
    outcome_.halted = true;
    const auto moving = std::ranges::find_if(group.links, &BallCluster::Link::drive);
    choose_carrier(world, moving != group.links.end() ? moving->drive() : nullptr);
    for (ImpactBody& body : group.cluster.bodies) {
        stop_on_carrier(body);
        outcome_.lost += stop_spinning(body);
    }
    const double duration =
        carrier_.sway.acts() ? halted_cycle / carrier_.sway.rhythm->frequency : infinity;
    phases_.assign(group.members.size(), {.duration = duration, .motion = Motion::resting});
    rides_.assign(group.members.size(),
                  carrier_.drive != nullptr ? std::optional(carrier_.sway) : std::nullopt);
    supports_.clear();
    if (world.balls.paths_curve() && !world.scene->table) find_supports(world, group, resolver);
}

void PersistentContacts::choose_carrier(const World& world, const Drive* drive) {
    carrier_ = {};
    if (drive != nullptr) carrier_ = {drive, drive->velocity_at(world.elapsed()), sway_of(*drive)};
}

void PersistentContacts::stop_on_carrier(ImpactBody& ball) {
    ball.velocity -= carrier_.velocity;
    outcome_.work -= dot(ball.velocity, carrier_.velocity) / ball.inverse_mass;
    outcome_.lost += stop_moving(ball);
    ball.velocity = carrier_.velocity;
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
        const bool can_press = world.balls.paths_curve() || link.drive() != nullptr ||
                               (link.barrier != nullptr && link.barrier->is_hollow());
        if (contact.least_separation > 0 || !can_press) continue;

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

void PersistentContacts::measure_weights(const World& world, const BallCluster& group) {
    const Vec3 gravity = world.scene->gravity;
    double heaviest = length(gravity);
    double top = heaviest;
    weights_.clear();
    for (const BallCluster::Link& link : group.links) {
        weights_.push_back(length(gravity - acceleration_of(world, link)));
        heaviest = std::max(heaviest, weights_.back());
        top = std::max(top, link.sway().top_acceleration());
    }
    for (std::size_t i = 0; i < weights_.size(); ++i) {
        if (group.links[i].drive() == nullptr) weights_[i] = heaviest;
    }
    negligible_ = balanced_share * top;
}

/// The forces that stop gravity from closing the slow contacts obey the same law as the impulses
/// that stop a velocity (Gauss's principle of least constraint).
void PersistentContacts::find_supports(const World& world, const BallCluster& group,
                                       ImpactResolver& resolver) {
    const Vec3 gravity = world.scene->gravity;
    measure_weights(world, group);
    loads_.clear();
    for (std::size_t i = 0; i < group.links.size(); ++i) {
        const BallCluster::Link& link = group.links[i];
        if (link.temperature(world) > 0.0) continue;  // nothing stays on a hot wall
        const ImpactContact& contact = group.cluster.contacts[i];
        const double opening = -dot(contact_velocity(group.cluster, contact), contact.normal);
        if (opening >= hop_speed(weights_[i], contact, link.tolerances)) continue;
        loads_.contacts.push_back({.a = contact.a,
                                   .b = contact.b,
                                   .normal = contact.normal,
                                   .surface_velocity = acceleration_of(world, link)});
        supports_.push_back({i});
    }
    if (supports_.empty()) return;
    for (const ImpactBody& body : group.cluster.bodies)
        loads_.bodies.push_back({gravity, {}, body.inverse_mass});
    resolver.separate(loads_, {});
    const auto still_closes = [&](const ImpactContact& load) {
        return dot(contact_velocity(loads_, load), load.normal) > negligible_;
    };
    if (group.has_moving_wall && std::ranges::any_of(loads_.contacts, still_closes))
        supports_.clear();  // no forces can hold it

    for (ImpactBody& body : loads_.bodies) {
        if (length(body.velocity) < negligible_) body.velocity = {};
    }
    for (std::size_t i = 0; i < supports_.size(); ++i) {
        const ImpactContact& load = loads_.contacts[i];
        const double lighter =
            std::max(loads_.bodies[load.a].inverse_mass,
                     load.b == immovable ? 0 : loads_.bodies[load.b].inverse_mass);
        if (load.impulse * lighter > negligible_) supports_[i].force = load.impulse;
    }
    std::erase_if(supports_, [](const Support& support) { return support.force == 0; });
}

/// While the same supports bear, each ball answers the shaking of their walls in proportion, by the
/// law that would pass on the walls' velocities through contacts that can also pull. This takes
/// that part out of the accelerations and forces, and leaves the steady rest. It fails if the walls
/// are out of step.
bool PersistentContacts::find_sways(const World& world, const BallCluster& group,
                                    ImpactResolver& resolver) {
    const Drive* drive = nullptr;
    swings_.clear();
    for (const Support& support : supports_) {
        const BallCluster::Link& link = group.links[support.link];
        if (drive == nullptr || (link.sway().acts() && !drive->oscillation.acts()))
            drive = link.drive();
        if (link.sway().acts() && !link.sway().is_in_step_with(sway_of(*drive))) return false;
        hold_both_ways(swings_, group.cluster.contacts[support.link], link.sway().amplitude);
    }
    choose_carrier(world, drive);
    for (const ImpactBody& body : group.cluster.bodies)
        swings_.bodies.push_back({{}, {}, body.inverse_mass});
    if (!carrier_.sway.acts()) return true;
    resolver.separate(swings_, {});

    const Oscillation* rhythm = carrier_.sway.rhythm;
    const double sine = portable::sin(rhythm->phase_at(world.elapsed()));
    const double stiffness = square(rhythm->angular_frequency());
    for (std::size_t body = 0; body < swings_.bodies.size(); ++body) {
        Vec3& amplitude = swings_.bodies[body].velocity;
        for (const Vec3 plain : {Vec3{}, carrier_.sway.amplitude}) {
            if (stiffness * length(amplitude - plain) < negligible_) amplitude = plain;
        }
        Vec3& acceleration = loads_.bodies[body].velocity;
        acceleration += stiffness * sine * amplitude;
        if (length(acceleration) < 2 * negligible_ || !world.balls.paths_curve()) acceleration = {};
    }
    for (std::size_t i = 0; i < supports_.size(); ++i) {
        const double push = swings_.contacts[2 * i].impulse - swings_.contacts[2 * i + 1].impulse;
        supports_[i].swing = -stiffness * push;
        supports_[i].force -= supports_[i].swing * sine;
        supports_[i].rhythm = rhythm;
    }
    return true;
}

/// Until the first of the supports' forces F + S sin(phase) has fallen to zero. It is least where
/// the phase is -pi/2 times the sign of S, and negative within acos(F / |S|) of that.
double PersistentContacts::time_to_lift_off(const World& world) const {
    if (!carrier_.sway.acts()) return infinity;
    const Oscillation& rhythm = *carrier_.sway.rhythm;
    const double phase = rhythm.phase_at(world.elapsed());
    double angle = infinity;
    for (const Support& support : supports_) {
        const double swing = std::abs(support.swing);
        if (support.force >= (1 - balanced_share) * swing) continue;
        const double to_least = -std::copysign(pi / 2, support.swing) - phase;
        const double ahead = to_least - 2 * pi * std::floor(to_least / (2 * pi));
        angle = std::min(angle, ahead - portable::acos(std::max(support.force / swing, -1.0)));
    }
    return std::max(angle, balanced_share) / rhythm.angular_frequency();
}

/// Whether constant accelerations and sways describe a support until the next impact.
bool PersistentContacts::can_persist(const BallCluster& group, const Support& support) const {
    const ImpactContact& contact = group.cluster.contacts[support.link];
    const BallCluster::Link& link = group.links[support.link];
    const double slow = 2 * hop_speed(weights_[support.link], contact, link.tolerances);
    const double slip =
        length(tangential(contact_velocity(group.cluster, contact), contact.normal));
    const auto keeps_up = [&](std::uint32_t body, const Sway& with) {
        return loads_.bodies[body].velocity == Vec3{} &&
               swings_.bodies[body].velocity == with.amplitude;
    };

    const bool rough = contact.material.friction.acts();
    if (link.barrier != nullptr && link.barrier->is_flat()) {
        const double speed = length(group.cluster.bodies[contact.a].velocity);
        // Where a ball that sways would pass the end of a segment is not worked out.
        if (link.barrier->type == Barrier::Type::segment && carrier_.sway.acts()) return false;
        return !rough ||
               (keeps_up(contact.a, link.sway()) && slip <= balanced_share * (speed + slow));
    }
    const auto is_still = [&](std::uint32_t body) {
        if (body == immovable) return carrier_.drive == nullptr;
        return keeps_up(body, carrier_.sway) &&
               length(group.cluster.bodies[body].velocity - carrier_.velocity) < slow;
    };
    return is_still(contact.a) && is_still(contact.b) && (!rough || slip < slow);
}

/// Whether a ball runs along the inside of a curved wall, which then pushes it as no support does.
bool PersistentContacts::is_bent_by_wall(const World& world, const BallCluster& group) const {
    for (std::size_t i = 0; i < group.links.size(); ++i) {
        const BallCluster::Link& link = group.links[i];
        if (link.barrier == nullptr || !link.barrier->is_hollow() ||
            std::ranges::count(supports_, i, &Support::link) > 0)
            continue;
        const ImpactContact& contact = group.cluster.contacts[i];
        const Vec3 acceleration = loads_.bodies[contact.a].velocity;
        const Proximity proximity = group.proximity(world, i, acceleration, {});
        if (is_pressed(proximity, largest_magnitude(acceleration), infinity,
                       link.tolerances.slop) &&
            -proximity.closing_speed <
                hop_speed(proximity.closing_acceleration, contact, link.tolerances))
            return true;
    }
    return false;
}

bool PersistentContacts::make_persistent(const World& world, BallCluster& group,
                                         ImpactResolver& resolver) {
    find_supports(world, group, resolver);
    const auto persists = [&](const Support& support) { return can_persist(group, support); };
    if (supports_.empty()) return false;
    if (is_bent_by_wall(world, group) || !find_sways(world, group, resolver) ||
        !std::ranges::all_of(supports_, persists))
        supports_.clear();
    if (supports_.empty()) return false;

    drop_last_bounce(group, resolver);
    for (std::size_t body = 0; body < phases_.size(); ++body)
        phases_[body].acceleration = loads_.bodies[body].velocity;
    if (carrier_.drive != nullptr) begin_rides(world, group);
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

/// Every ball that has a support is carried.
void PersistentContacts::begin_rides(const World& world, const BallCluster& group) {
    const double duration = time_to_lift_off(world);
    for (const Support& support : supports_) {
        const ImpactContact& contact = group.cluster.contacts[support.link];
        for (const std::uint32_t body : {contact.a, contact.b}) {
            if (body == immovable) continue;
            const Vec3 amplitude = swings_.bodies[body].velocity;
            rides_[body] = amplitude != Vec3{} ? Sway{amplitude, carrier_.sway.rhythm} : Sway{};
            phases_[body].duration = duration;
        }
    }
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
            hold_both_ways(held_, contact, contact.surface_velocity);
            continue;
        }
        for (const std::uint32_t body : {contact.a, contact.b}) {
            if (body == immovable) continue;
            stop_on_carrier(held_.bodies[body]);
            if (contact.material.friction.acts())
                outcome_.lost += stop_spinning(held_.bodies[body]);
        }
    }
    if (!held_.contacts.empty()) outcome_.lost -= resolver.separate(held_, {}).value_or(0);
    outcome_.work += surface_work(held_);

    for (std::size_t body = 0; body < held_.bodies.size(); ++body) {
        ImpactBody& after = held_.bodies[body];
        if (length(after.velocity) < balanced_share * length(group.cluster.bodies[body].velocity)) {
            after.velocity = {};
        }
    }
    group.cluster.bodies = held_.bodies;
}

}  // namespace carom::event
