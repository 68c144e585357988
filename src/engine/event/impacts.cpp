#include "carom/engine/event/impacts.hpp"

#include <algorithm>
#include <utility>

#include "carom/engine/totals.hpp"
#include "carom/impact/cushion.hpp"

namespace carom::event {
namespace {

/// This many impacts at one instant, beyond ten for each ball, mean that time has stopped. No known
/// scene gets here; it is what makes progress a guarantee.
constexpr std::uint64_t most_impacts_at_once = 100'000;

/// Events that carry no impulse are at one instant if they are within this share of the clock.
constexpr double creeping_share = 1e-10;

/// A ball that is balanced on the nose to within rounding falls off in some two thousand hops.
constexpr std::uint32_t most_air_impacts = 10'000;

}  // namespace

void Impacts::reset(bool logging) {
    const Scene& scene = *world_.scene;
    logging_ = logging;
    rules_ = {scene.settings.impact, scene.settings.max_iterations, true,
              scene.table ? &*scene.table : nullptr};
    choose_lone_pair();
    guard_.reset(scene);
    air_impacts_.assign(scene.balls_fly() ? scene.body_count() : 0, 0);
    crush_watch_.reset(world_);
    has_thermal_walls_ = scene.has_thermal_walls();
    lost_ = work_ = 0;
    at_last_time_ = 0;
}

void Impacts::resolve(BodyIndex ball, const Event& event) {
    collisions_.clear();
    if (event.type() == EventType::ball) {
        if (resolve_lone_pair_ != nullptr && (this->*resolve_lone_pair_)(ball, event.target()))
            return;
    } else if (world_.barriers[event.target()].takes_balls()) {
        const Barrier& pocket = world_.barriers[event.target()];
        const Vec3 normal = pocket.proximity(world_.balls.path(ball, world_.now), 0).normal;
        if (world_.balls.is_carried(ball)) release_cluster_of(ball);
        return drop_into_pocket(ball, world_.wall_of(pocket), normal);
    } else if (is_lodged(ball)) {
        return drop_into_pocket(ball, world_.balls.flight().off_table(), -unit_z);
    }
    resolve_group(ball, event);
}

void Impacts::resolve_group(BodyIndex ball, const Event& event) {
    group_.gather(world_, ball, event);
    // A ball alone against walls must be free to bounce to rest.
    const bool collapsing =
        guard_.is_needed() && group_.members.size() > 1 && guard_against_collapse();

    ImpactOutcome outcome;
    if (is_stalled()) {
        if (group_.has_moving_wall) crush_watch_.check_jam(world_, group_);
        const auto halted = persistent_.halt(world_, group_, resolver_);
        outcome = {.capped = true, .lost = halted.lost, .work = halted.work};
    } else {
        outcome = apply_law();
        if (group_.has_moving_wall) crush_watch_.watch(world_, group_);
        for (const BallCluster::Member& member : group_.members) {
            if (guard_.is_needed()) guard_.record_rounds(member.ball, outcome.rounds);
        }
        if (outcome.rounds == 0) stop_sinking(outcome.closing_speed);
        if (world_.scene->balls_fly()) drop_low_hops();
        const auto settled = persistent_.settle(world_, group_, resolver_, rules_, collapsing);
        if (settled.halted && group_.has_moving_wall) crush_watch_.check_jam(world_, group_);
        outcome.lost += settled.lost;
        outcome.work += settled.work;
        tally_.energy_added += settled.energy_added;
        tally_.hops += settled.hops;
    }
    lost_ += outcome.lost;
    book_work(outcome.work);
    loads_.record(world_, group_, persistent_.supports());
    tally_.capped_impacts += outcome.capped ? 1 : 0;
    book_contacts(outcome.closing_speed);
    launch_members(outcome.closing_speed);
}

ImpactOutcome Impacts::apply_law() {
    const Scene& scene = *world_.scene;
    thermal_contacts_.clear();
    for (std::uint32_t i = 0; has_thermal_walls_ && i < group_.links.size(); ++i) {
        const BallCluster::Link& link = group_.links[i];
        const std::optional<double> temperature = link.temperature(world_);
        if (!temperature) continue;
        const double time = world_.balls.clock().scenario_time(world_.now);
        thermal_contacts_.push_back(
            {i, *temperature,
             thermal_random(scene.settings.seed, link.ball, link.partner(world_), time),
             link.is_cause});
    }
    if (thermal_contacts_.empty()) return resolver_.resolve(group_.cluster, rules_);
    return resolve_with_thermal_walls(resolver_, group_.cluster, rules_, thermal_contacts_,
                                      scene.dimensions());
}

bool Impacts::is_stalled() {
    const bool fruitless = std::exchange(last_impacts_, tally_.impacts) == tally_.impacts;
    const double creep = fruitless ? creeping_share * world_.now : 0;
    at_last_time_ = world_.now - last_time_ <= creep ? at_last_time_ + 1 : 0;
    last_time_ = world_.now;
    return at_last_time_ > most_impacts_at_once + 10 * std::uint64_t{world_.balls.size()};
}

/// Returns whether it made the impact elastic.
bool Impacts::guard_against_collapse() {
    const auto cause = std::find_if(group_.links.begin(), group_.links.end(),
                                    [](const BallCluster::Link& link) { return link.is_cause; });
    const ImpactContact& contact = group_.cluster.contacts[cause - group_.links.begin()];
    const double speed = dot(contact_velocity(group_.cluster, contact), contact.normal) /
                         world_.balls.clock().decay(world_.now);
    bool elastic = false;
    for (const std::uint32_t member : {contact.a, contact.b}) {
        if (member == immovable) continue;
        const BodyIndex ball = group_.members[member].ball;
        const CollapseGuard::Verdict verdict = guard_.judge(world_, ball, speed);
        guard_.record(ball, verdict);
        elastic = elastic || verdict.elastic;
    }
    if (!elastic) return false;
    for (ImpactContact& each : group_.cluster.contacts) set_restitution(each.material, 1);
    return true;
}

/// A contact that closes too slowly for the impact law has used up its slop: make it open slowly.
void Impacts::stop_sinking(double closing_speed) {
    for (std::size_t i = 0; i < group_.links.size(); ++i) {
        const BallCluster::Link& link = group_.links[i];
        ImpactContact& contact = group_.cluster.contacts[i];
        if (!link.is_cause || link.gap > -link.tolerances.slop / 2) continue;
        contact.least_separation = closing_speed / 8;
        resolver_.separate(group_.cluster, rules_);
        contact.least_separation = 0;
    }
}

void Impacts::launch_members(double closing_speed) {
    Balls& balls = world_.balls;
    const double decay = balls.clock().decay(world_.now);
    if (world_.passed_speeds.empty()) world_.passed_speeds.resize(balls.size());

    // The others keep their events. The first member's was the cause, and is spent.
    changed_.clear();
    for (std::size_t i = 0; i < group_.members.size(); ++i) {
        const BallCluster::Member& member = group_.members[i];
        const ImpactBody& body = group_.cluster.bodies[i];
        const Phase& phase = persistent_.phases()[i];
        world_.passed_speeds[member.ball] = closing_speed / decay;
        const std::optional<Sway>& ride = persistent_.rides()[i];
        const bool same =
            !ride && !balls.is_carried(member.ball) &&
            body.velocity == decay * member.path.velocity && body.spin == member.spin &&
            (rules_.table != nullptr || phase.acceleration == member.path.acceleration);
        if (!same) balls.launch(member.ball, body.velocity, body.spin, phase, world_.now);
        if (ride) balls.carry(member.ball, *ride, world_.now);
        if (!same || i == 0) changed_.push_back(member.ball);
    }
    for (const BodyIndex ball : changed_) calendar_.schedule(ball, predictor_.predict(ball));
}

void Impacts::book_contacts(double closing_speed) {
    const std::uint64_t rows_before = tally_.collisions;
    for (std::size_t i = 0; i < group_.links.size(); ++i) {
        const BallCluster::Link& link = group_.links[i];
        const ImpactContact& contact = group_.cluster.contacts[i];
        // A ball may land nearer to the nose than it would have rolled.
        const bool under_nose = contact.cushion && world_.scene->balls_fly();
        if (!under_nose) tally_.max_overlap = std::max(tally_.max_overlap, -link.gap);

        // An impulse that changes no speed by more than the law ignores is rounding.
        const bool between_balls = link.barrier == nullptr;
        const double mobility = world_.balls.kind(link.ball).inverse_mass +
                                (between_balls ? world_.balls.kind(link.other).inverse_mass : 0);
        if (!(contact.impulse * mobility > closing_speed)) continue;
        if (tally_.collisions++ == rows_before) ++tally_.impacts;
        if (between_balls) tally_.virial += contact.impulse * length(contact.arm_a - contact.arm_b);
        if (!logging_) continue;
        const double radius = world_.balls.radius(link.ball);
        const Vec3 normal = under_nose
                                ? nose_direction(rules_.table->cushion, radius, contact.normal)
                                : contact.normal;
        log({.kind = link.kind(world_),
             .a = link.ball,
             .b = link.partner(world_),
             .point = group_.members[contact.a].path.position + radius * normal,
             .normal = normal,
             .approach_speed =
                 contact.approach_speed * (under_nose ? dot(normal, contact.normal) : 1),
             .impulse = contact.impulse});
    }
}

/// The row's impulse is the momentum that the pocket takes up.
void Impacts::drop_into_pocket(BodyIndex ball, WallIndex pocket, Vec3 normal) {
    Balls& balls = world_.balls;
    const BallPath path = balls.path(ball, world_.now);
    const Vec3 velocity = balls.clock().decay(world_.now) * path.velocity;
    ++tally_.impacts;
    ++tally_.collisions;
    tally_.pocketed.push_back(ball);
    const double time = balls.clock().scenario_time(world_.now);
    book_work(-energy_of(*world_.scene, ball, balls.state(ball, world_.now, time)));
    loads_.release(ball, time);
    loads_.add_to_wall(pocket, balls.kind(ball).mass * velocity);
    if (logging_) {
        log({.kind = CollisionKind::pocket,
             .a = ball,
             .b = pocket,
             .point = path.position,
             .normal = normal,
             .approach_speed = dot(velocity, normal),
             .impulse = balls.kind(ball).mass * length(velocity)});
    }
    balls.drop_into(pocket, ball, world_.now);
    world_.neighbours.leave(ball);
    calendar_.schedule(ball, Event());
}

void Impacts::end_flight(BodyIndex ball) {
    collisions_.clear();
    Balls& balls = world_.balls;
    const Flight& flight = balls.flight();
    const WallIndex wall = balls.phase(ball).ends_on;
    air_impacts_[ball] = 0;
    if (wall != flight.cloth()) return drop_into_pocket(ball, wall, -unit_z);

    const BallKind& kind = balls.kind(ball);
    auto [position, velocity, acceleration] = balls.path(ball, world_.now);
    Vec3 spin = balls.spin(ball, world_.now);
    const double speed = -velocity.z;
    const Slate::Contact landing = flight.slate().land(kind.radius, velocity, spin);
    lost_ += kind.mass * landing.lost;
    position.z = kind.radius;
    balls.hold(ball, position, velocity, spin, world_.now);
    balls.launch(ball, velocity, spin, balls.free_phase(ball, velocity, spin, world_.now),
                 world_.now);
    calendar_.schedule(ball, predictor_.predict(ball));
    ++tally_.impacts;
    ++tally_.collisions;
    if (!logging_) return;
    log({.kind = CollisionKind::cloth,
         .a = ball,
         .b = wall,
         .point = horizontal(position),
         .normal = Vec3{} - unit_z,
         .approach_speed = speed,
         .impulse = kind.mass * landing.impulse});
}

/// Friction against a wall or a rigid ball lifts a ball on the cloth, mostly by next to nothing.
void Impacts::drop_low_hops() {
    const Slate& slate = world_.balls.flight().slate();
    for (std::size_t i = 0; i < group_.members.size(); ++i) {
        const BallPath& path = group_.members[i].path;
        const double radius = world_.balls.radius(group_.members[i].ball);
        ImpactBody& body = group_.cluster.bodies[i];
        if (path.position.z <= radius && slate.is_low_hop(0, body.velocity.z))
            lost_ += slate.drop_hop(radius, body.velocity, body.spin) / body.inverse_mass;
    }
}

/// A ball that hops on the nose or between the jaws for ever lies on the rail: it is off the table.
bool Impacts::is_lodged(BodyIndex ball) {
    return !air_impacts_.empty() && world_.balls.phase(ball).motion == Motion::flying &&
           ++air_impacts_[ball] > most_air_impacts;
}

void Impacts::release_cluster_of(BodyIndex ball) {
    group_.gather(world_, ball, Event());
    for (const BallCluster::Member& member : group_.members) {
        world_.balls.release(member.ball, world_.now);
        loads_.release(member.ball, world_.balls.clock().scenario_time(world_.now));
    }
    for (const BallCluster::Member& member : group_.members)
        calendar_.schedule(member.ball, predictor_.predict(member.ball));
}

void Impacts::log(Collision collision) {
    collision.time = world_.balls.clock().scenario_time(world_.now);
    collision.impact = tally_.impacts;
    collision.point = world_.scene->space.wrap(collision.point);
    if (collision.kind == CollisionKind::body && collision.b < collision.a) {
        std::swap(collision.a, collision.b);
        collision.normal = Vec3{} - collision.normal;
    }
    collisions_.push_back(collision);
}

}  // namespace carom::event
