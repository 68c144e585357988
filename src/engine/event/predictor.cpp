#include "carom/engine/event/predictor.hpp"

#include <algorithm>

#include "carom/math/processor.hpp"

namespace carom::event {
namespace {

constexpr Vec3 everywhere{infinity, infinity, infinity};

BoundingBox box_of(const Barrier& barrier) {
    if (barrier.form == Barrier::Form::plane || barrier.form == Barrier::Form::hollow) {
        return {-everywhere, everywhere};
    }
    const bool side = barrier.form == Barrier::Form::side;
    const Vec3 end = side ? barrier.point + barrier.size * barrier.along[0] : barrier.point;
    const double radius = side ? 0 : barrier.size;
    const Vec3 margin{radius, radius, barrier.upright ? infinity : radius};
    return {min_by_axis(barrier.point, end) - margin, max_by_axis(barrier.point, end) + margin};
}

/// A parabola lies within the triangle of its ends and the meeting point of their tangents.
BoundingBox swept_box(const Path& path, double radius, double time) {
    if (time == infinity) return {-everywhere, everywhere};
    const Vec3 corner = path.position + (time / 2) * path.velocity;
    const Vec3 end = path.position_after(time);
    const Vec3 margin{radius, radius, radius};
    return {min_by_axis(min_by_axis(path.position, corner), end) - margin,
            max_by_axis(max_by_axis(path.position, corner), end) + margin};
}

}  // namespace

void Predictor::reset(const World& world) {
    world_ = &world;
    const Scene& scene = *world.scene;
    const bool equal_radii =
        std::all_of(scene.kinds.begin(), scene.kinds.end(),
                    [&](const BodyKind& kind) { return kind.radius == scene.kinds[0].radius; });
    scan_function_ = choose_scan(vectors_enabled(), world.periodic, equal_radii);
    scan_.balls = world.balls.size() > 0 ? &world.balls[0] : nullptr;
    scan_.kinds = world.balls.kinds();
    scan_.period = scene.space.period;
    for (int axis = 0; axis < 3; ++axis) {
        scan_.inverse_period[axis] = scan_.period[axis] > 0 ? 1 / scan_.period[axis] : 0;
    }
    boxes_.clear();
    for (const Barrier& barrier : world.barriers) boxes_.push_back(box_of(barrier));
}

Event Predictor::predict(BodyIndex ball) {
    const Balls& balls = world_->balls;
    const double now = world_->now;
    const Path path = balls.path(ball, now);
    const Margins margins = world_->margins(ball, path, balls.radius(ball));

    Event event =
        balls.paths_curve() ? leave_curved_shell(ball, path) : leave_straight_shell(ball, path);
    const double phase_end = balls.phase_end(ball);
    if (phase_end - now < event.time)
        event = Event(std::max(0.0, phase_end - now), EventType::phase_end, 0);
    if (!world_->barriers.empty()) meet_barriers(ball, path, margins, event);
    if (balls.paths_curve() || !scan_balls(ball, path, margins, 0, event)) {
        meet_balls(ball, path, margins, event);
    }
    event.time = event.type() == EventType::phase_end ? std::max(now, phase_end) : now + event.time;
    return event;
}

/// The ball cannot leave before |v| t + |a| t^2 / 2 has used up the room; renewing early is
/// harmless.
Event Predictor::leave_curved_shell(BodyIndex ball, const Path& path) const {
    const Neighbourhoods::Shell& shell = world_->neighbourhoods.shell(ball);
    if (std::isinf(shell.slack)) return {};
    const double room = std::max(0.0, shell.slack - length(path.position - shell.anchor));
    const double speed = length(path.velocity);
    const double pace = speed + std::sqrt(square(speed) + 2 * length(path.acceleration) * room);
    if (pace > 0) return Event(2 * room / pace);
    return Event(path.acceleration == Vec3{} ? infinity : 0);
}

bool Predictor::meet_barriers(BodyIndex ball, const Path& path, const Margins& margins,
                              Event& event) const {
    const double radius = world_->balls.radius(ball);
    const double reach = radius + margins.touching;
    bool touches = false;
    BoundingBox swept = swept_box(path, reach, event.time);
    for (const std::uint32_t index : world_->neighbourhoods.barriers_near(ball)) {
        if (!overlap(swept, boxes_[index])) continue;
        const Barrier& barrier = world_->barriers[index];
        touches =
            touches || (!world_->balls.paths_curve() && barrier.lies_within(path.position, reach));
        const double time = barrier.time_to_reach(path, radius, margins, event.time);
        if (time >= event.time) continue;
        event = Event(time, EventType::barrier, index);
        swept = swept_box(path, reach, time);
    }
    return touches;
}

void Predictor::meet_balls(BodyIndex ball, const Path& path, const Margins& margins,
                           Event& event) const {
    const Balls& balls = world_->balls;
    const double radius = balls.radius(ball);
    for (const BodyIndex other : world_->neighbourhoods.balls_near(ball)) {
        // When the other's phase ends, it will predict this pair again itself.
        const double horizon =
            std::min(event.time, std::max(0.0, balls.phase_end(other) - world_->now));
        const Path other_path = balls.path(other, world_->now);
        const RoundContact contact{world_->relative(path, other_path),
                                   radius + balls.radius(other)};
        if (!may_come_within(contact.relative, contact.reach + margins.touching, horizon)) continue;

        const double force =
            largest_magnitude(path.acceleration) + largest_magnitude(other_path.acceleration);
        const double time = time_to_contact(
            contact, force, world_->margins(ball, path, other, other_path), horizon);
        if (time < event.time) event = Event(time, EventType::ball, other, balls[other].changes);
    }
}

}  // namespace carom::event
