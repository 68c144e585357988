#include "carom/engine/event/predictor.hpp"

#include <algorithm>

namespace carom::event {

namespace {

/// Each of the six comparisons is unpredictable, while their joint result is nearly always false.
bool overlap_without_branches(const BoundingBox& a, const BoundingBox& b) {
    const Vec3 gaps = max_by_axis(a.min - b.max, b.min - a.max);
    return std::max(std::max(gaps.x, gaps.y), gaps.z) <= 0;
}

}  // namespace

void Predictor::reset(const World& world) {
    world_ = &world;
    members_passed_.clear();
    const Scene& scene = *world.scene;
    const bool equal_radii =
        std::all_of(scene.kinds.begin(), scene.kinds.end(),
                    [&](const BodyKind& kind) { return kind.radius == scene.kinds[0].radius; });
    scan_function_ = choose_scan({world.periodic, equal_radii, world.balls.fall_together()});
    scan_.gravity = scene.gravity;
    gravity_ = length(scene.gravity);
    scan_.balls = world.balls.size() > 0 ? &world.balls[0] : nullptr;
    scan_.kinds = world.balls.kinds();
    scan_.period = scene.space.period;
    for (int axis = 0; axis < 3; ++axis) {
        scan_.inverse_period[axis] = scan_.period[axis] > 0 ? 1 / scan_.period[axis] : 0;
    }
    sweeps_.assign(world.balls.paths_curve() ? world.balls.size() : 0, unbounded_box);
    if (sweeps_.empty()) return;
    swept_.reset(world.balls.size());
    world.balls.in_play().for_each([&](BodyIndex ball) {
        if (world.balls.is_static(ball))
            sweeps_[ball] = world.balls.path(ball, 0).swept_box(world.balls.radius(ball), 0);
    });
}

Event Predictor::predict(BodyIndex ball) {
    const Balls& balls = world_->balls;
    if (is_among(balls.carried(), ball)) return predict_among_carried(ball);
    if (!balls.paths_curve()) return predict_free<false>(ball);
    if (!balls.fall_together() || is_among(balls.supported(), ball)) return predict_curved(ball);
    drop_sweep(ball);
    return predict_free<true>(ball);
}

template <bool Falling>
Event Predictor::predict_free(BodyIndex ball) {
    const BallPath path = world_->balls.steady_path(ball, world_->now);
    const Tolerances tolerances = world_->tolerances(ball, path, world_->balls.radius(ball));
    Event event = end_phase_first(ball, leave_free_shell<Falling>(ball, path));
    if (world_->neighbours.is_near_barriers(ball)) meet_barriers(ball, path, tolerances, event);
    if (!scan_balls(ball, path, tolerances, 0, event)) {
        for (const BodyIndex other : world_->neighbours.balls_near(ball))
            meet_ball(ball, path, tolerances, other, event);
    }
    return dated(ball, event);
}

[[gnu::flatten]] Event Predictor::predict_curved(BodyIndex ball) {
    const BallPath path = world_->balls.steady_path(ball, world_->now);
    const Tolerances tolerances = world_->tolerances(ball, path, world_->balls.radius(ball));
    const double reach = world_->balls.radius(ball) + tolerances.touching;
    Event event = end_phase_first(ball, leave_curved_shell(ball, path));
    meet_barriers(ball, path, tolerances, event);

    BoundingBox sweep = path.swept_box(reach, event.time);
    const auto is_in_the_way = [&](BodyIndex other) {
        return overlap_without_branches(sweep, sweeps_[other]);
    };
    std::span<const BodyIndex> others = world_->neighbours.balls_near(ball);
    if (!world_->periodic) others = filter_.keep(others, is_in_the_way);
    for (const BodyIndex other : others) {
        if (!world_->periodic && !is_in_the_way(other)) continue;  // now that the sweep has shrunk
        if (world_->is_squeezed(other)) {
            members_passed_.emplace_back(ball, other);
            continue;
        }
        if (meet_ball(ball, path, tolerances, other, event))
            sweep = path.swept_box(reach, event.time);
    }
    sweeps_[ball] = sweep;
    if (world_->balls.fall_together()) swept_.set(ball, true);
    return dated(ball, event);
}

Event Predictor::predict_among_carried(BodyIndex ball) {
    const Balls& balls = world_->balls;
    const SwayingPath swaying = balls.swaying_path(ball, world_->now);
    const BallPath path = swaying.after(0);
    const Tolerances tolerances = world_->tolerances(ball, path, balls.radius(ball));
    Event event = end_phase_first(
        ball, leave_curved_shell(ball, {path.position, path.velocity, swaying.steady.acceleration},
                                 swaying.sways[0].top_acceleration()));
    world_->neighbours.for_barriers_near(ball, unbounded_box, [&](std::uint32_t index) {
        meet_barrier_in_motion(ball, tolerances, index, event);
    });
    for (const BodyIndex other : world_->neighbours.balls_near(ball))
        meet_ball_in_motion(ball, path, other, event);
    if (!sweeps_.empty()) forget(ball);
    return dated(ball, event);
}

Event Predictor::end_phase_first(BodyIndex ball, const Event& event) const {
    const double left = world_->balls.phase_end(ball) - world_->now;
    return left < event.time ? Event(std::max(0.0, left), EventType::phase_end) : event;
}

/// Turns a time from now into the solver's time.
Event Predictor::dated(BodyIndex ball, Event event) const {
    const double now = world_->now;
    event.time = event.type() == EventType::phase_end ? std::max(now, world_->balls.phase_end(ball))
                                                      : now + event.time;
    return event;
}

/// The ball cannot leave before |v| t + |a| t^2 / 2 has used up the room; renewing early is
/// harmless.
Event Predictor::leave_curved_shell(BodyIndex ball, const BallPath& path, double more) const {
    const NeighbourLists::Shell& shell = world_->neighbours.shell(ball);
    if (std::isinf(shell.slack)) return {};
    const double room = std::max(0.0, shell.slack - length(path.position - shell.anchor));
    const double speed = length(path.velocity);
    const double acceleration = length(path.acceleration) + more;
    const double pace = speed + std::sqrt(square(speed) + 2 * acceleration * room);
    if (pace > 0) return Event(2 * room / pace);
    return Event(acceleration == 0 ? infinity : 0);
}

bool Predictor::meet_barriers(BodyIndex ball, const BallPath& path, const Tolerances& tolerances,
                              Event& event) const {
    const double radius = world_->balls.radius(ball);
    const double reach = radius + tolerances.touching;
    const bool is_asked = !world_->balls.paths_curve() || world_->balls.fall_together();
    bool touches = false;
    BoundingBox sweep = path.swept_box(reach, event.time);
    world_->neighbours.for_barriers_near(ball, sweep, [&](std::uint32_t index) {
        const Barrier& barrier = world_->barriers[index];
        if (barrier.drive != nullptr) {
            touches = meet_barrier_in_motion(ball, tolerances, index, event) || touches;
            return;
        }
        touches = touches || (is_asked && barrier.lies_within(path.position, reach));
        const double time = barrier.time_to_reach(path, radius, tolerances, event.time);
        if (time >= event.time) return;
        event = Event(time, EventType::barrier, index);
        sweep = path.swept_box(reach, time);
    });
    return touches;
}

[[gnu::noinline]] bool Predictor::meet_barrier_in_motion(BodyIndex ball, const Tolerances& of_ball,
                                                         std::uint32_t index, Event& event) const {
    const Barrier& barrier = world_->barriers[index];
    const double radius = world_->balls.radius(ball);
    const Tolerances tolerances = world_->tolerances(barrier, of_ball);
    const SwayingPath own = world_->balls.swaying_path(ball, world_->now);
    const SwayingPath path = own.seen_from(barrier.shift_at(own.elapsed), tolerances.slop);
    const Forecast forecast = barrier.forecast(path, radius, tolerances, event.time);
    if (forecast.time < event.time)
        event = Event(forecast.time, forecast.is_contact ? EventType::barrier : EventType::review,
                      index);

    const double reach = radius + tolerances.touching;
    return barrier.lies_within(path.steady.position, reach + barrier.swing) &&
           barrier.lies_within(path.after(0).position, reach);
}

void Predictor::meet_ball_in_motion(BodyIndex ball, const BallPath& path, BodyIndex other,
                                    Event& event) const {
    const Balls& balls = world_->balls;
    const double now = world_->now;
    const double horizon = std::min(event.time, std::max(0.0, balls.phase_end(other) - now));
    const BallPath other_path = balls.path(other, now);
    const Tolerances tolerances = world_->tolerances(ball, path, other, other_path);
    const double reach = balls.radius(ball) + balls.radius(other);
    const double force =
        largest_magnitude(path.acceleration) + largest_magnitude(other_path.acceleration);

    SwayingPath relative =
        balls.swaying_path(other, now).seen_from(balls.swaying_path(ball, now), tolerances.slop);
    const Vec3 offset = other_path.position - path.position;
    relative.steady.position += world_->shortest(offset) - offset;
    const Forecast forecast = find_contact(
        relative, tolerances, horizon,
        [&](Vec3 position) {
            return NearestPoint{-unit(position), length(position) - reach};
        },
        [&](const BallPath& parabola, double within) {
            return time_to_contact(RoundContact{parabola, reach}, force, tolerances, within);
        });
    if (forecast.time >= event.time) return;
    event = Event(forecast.time, forecast.is_contact ? EventType::ball : EventType::review, other,
                  balls[other].changes);
}

bool Predictor::meet_ball(BodyIndex ball, const BallPath& path, const Tolerances& tolerances,
                          BodyIndex other, Event& event) const {
    const Balls& balls = world_->balls;
    // When the other's phase ends, it will predict this pair again itself.
    const double horizon =
        std::min(event.time, std::max(0.0, balls.phase_end(other) - world_->now));
    const BallPath other_path = balls.steady_path(other, world_->now);
    const RoundContact contact{world_->relative(path, other_path),
                               balls.radius(ball) + balls.radius(other)};
    if (!may_come_within(contact.relative, contact.reach + tolerances.touching, horizon))
        return false;

    const double force =
        largest_magnitude(path.acceleration) + largest_magnitude(other_path.acceleration);
    const double time =
        time_to_contact(contact, force, world_->tolerances(ball, path, other, other_path), horizon);
    if (time >= event.time) return false;
    event = Event(time, EventType::ball, other, balls[other].changes);
    return true;
}

}  // namespace carom::event
