#include "carom/engine/step/stepper.hpp"

#include <bit>
#include <utility>

#include "carom/engine/totals.hpp"
#include "carom/model/problem.hpp"

namespace carom::step {
namespace {

// A run that waits for rest is given up if, over as many steps again as it has waited, it loses
// less than this share of its kinetic energy; or after the last count of steps.
constexpr double least_loss = 1e-6;
constexpr std::uint64_t first_watched_step = 1 << 17;
constexpr std::uint64_t last_watched_step = 1 << 24;

}  // namespace

void Stepper::reset(const Scene& scene, Observer* observer) {
    observer_ = observer;
    interests_ = observer != nullptr ? observer->interests() : Interests{};
    world_.reset(scene);
    neighbours_.reset();
    stillness_.reset(world_.body_count);
    tally_.pocketed.clear();
    tally_ = {.pocketed = std::move(tally_.pocketed)};
    pockets_.assign(scene.bodies.pocketed.empty() ? 0 : world_.body_count, std::nullopt);
    for (const auto& [body, pocket] : scene.bodies.pocketed) pockets_[body] = pocket;

    steps_.emplace(scene.settings.start_time, scene.settings.timestep);
    step_ = steps_waited_ = 0;
    in_stride_ = false;
    time_ = scene.settings.start_time;
    now_ = 0;
}

BodyState Stepper::body(BodyIndex index) const {
    const Body& body = world_.bodies[index];
    const State state = is_awake(body.role) ? body.path.state_at(now_, *body.kind) : body.path.from;
    const Space& space = world_.scene->space;
    const Vec3 origin = state.position - rotate(state.orientation, body.kind->center);
    BodyState result{space.wrap(origin), state.velocity, state.spin, state.orientation};
    for (int axis = 0; axis < 3; ++axis) {
        if (space.period[axis] == 0) continue;
        result.wraps[axis] =
            std::round((origin[axis] - result.position[axis]) / space.period[axis]);
    }
    if (body.role == Role::pocketed) {
        result.motion = Motion::pocketed;
        result.pocket = pockets_[index];
    } else if (!is_awake(body.role) ||
               (world_.gravity == 0 && state.velocity == Vec3{} && state.spin == Vec3{})) {
        result.motion = Motion::resting;
    }
    return result;
}

Stop Stepper::advance_to(double time, bool stop_at_rest) {
    const Stop stop = run_to(time, stop_at_rest);
    if (world_.scene->space.repeats()) {
        tally_.kinetic_integral = 0;
        for (BodyIndex index = 0; index < world_.body_count; ++index) {
            tally_.kinetic_integral += World::kinetic_integral_at(world_.bodies[index], now_);
        }
    }
    return stop;
}

Stop Stepper::run_to(double time, bool stop_at_rest) {
    while (!has_enough_collisions()) {
        if (!in_stride_) {
            start_stride();
        } else if (is_at_rest()) {
            if (stop_at_rest) return Stop::rest;
            time_ = time;
            return Stop::duration;
        } else if (const double event = next_event_time();
                   event < infinity && std::min(stride_start_ + event, stride_end_) <= time) {
            now_ = event;
            time_ = std::clamp(stride_start_ + event, time_, stride_end_);
            if (!handle_event()) end_stride();
        } else if (stride_end_ <= time) {
            now_ = stride_span_;
            time_ = stride_end_;
            end_stride();
            if (stop_at_rest && *scene().settings.duration == until_rest)
                watch_for_endless_motion();
        } else {
            if (time > time_) now_ = std::max(now_, time - stride_start_);
            time_ = std::max(time_, time);
            return Stop::duration;
        }
    }
    return Stop::max_collisions;
}

void Stepper::start_stride() {
    const Settings& settings = world_.scene->settings;
    // After a time at rest the count of steps has fallen behind.
    const double elapsed = (time_ - settings.start_time) / settings.timestep;
    if (elapsed > static_cast<double>(step_) + 2) step_ = static_cast<std::uint64_t>(elapsed) - 1;
    while ((*steps_)[step_ + 1] <= time_) ++step_;

    const bool begins_step = (*steps_)[step_] == time_;
    const double step_end = (*steps_)[step_ + 1];
    if (begins_step) ++tally_.events;
    stride_start_ = time_;
    stride_span_ = begin_stride(step_end - time_, begins_step);
    stride_end_ =
        stride_span_ == step_end - time_ ? step_end : std::min(time_ + stride_span_, step_end);
    in_stride_ = true;
}

void Stepper::end_stride() {
    finish_stride();
    in_stride_ = false;
}

void Stepper::watch_for_endless_motion() {
    if (!std::has_single_bit(++steps_waited_) || steps_waited_ < first_watched_step) return;
    const Totals totals = totals_of(*this);
    const double lost = std::exchange(energy_when_watched_, totals.energy()) - totals.energy();
    if (steps_waited_ == first_watched_step) return;
    if (lost > least_loss * totals.kinetic && steps_waited_ < last_watched_step) return;
    throw RunError(
        "by t = " + number_text(time_) +
        " the bodies show no sign of coming to rest (nothing slows one that falls, rolls "
        "or spins freely); give the run a duration");
}

void Stepper::set_body(BodyIndex index, const BodyState& state) {
    Body& body = world_.bodies[index];
    const BodyState before = this->body(index);
    const bool stays = before.position == state.position &&
                       before.orientation == state.orientation && before.wraps == state.wraps &&
                       before.pocket == state.pocket;
    if (stays && (!body.moves() || state.pocket)) return;
    if (in_stride_) end_stride();
    steps_waited_ = 0;
    disturb(index);

    const Vec3 center = body.path.from.position;
    world_.place(body, state, 0);
    if (stays) {
        body.path.from.position = center;  // spares it a rounding
        return;
    }
    neighbours_.isolate(index);
    if (state.pocket) {
        pockets_.resize(world_.body_count);
        pockets_[index] = state.pocket;
        World::halt(body, Role::pocketed);
    } else {
        neighbours_.renew(index, 0);
        disturb(index);
    }
}

void Stepper::publish(std::span<Collision> rows) {
    if (rows.empty()) return;
    ++tally_.impacts;
    tally_.collisions += rows.size();
    for (Collision& row : rows) {
        row.time = time_;
        row.impact = tally_.impacts;
    }
    if (interests_.impacts) observer_->on_impact(rows, *this);
}

void Stepper::announce_motion_change(BodyIndex index) {
    if (interests_.motion_changes) observer_->on_motion_change(index, *this);
}

void Stepper::drop_in_pocket(PairIndex index) {
    const Pair& pair = world_.pairs[index];
    const BodyIndex dropped = pair.a;
    Body& body = world_.bodies[dropped];
    const State& state = body.path.from;
    const Vec3 normal = unit(world_.facing(pair).offset);
    Collision row{.kind = CollisionKind::pocket,
                  .a = dropped,
                  .b = world_.bodies[pair.b].kind->wall_index,
                  .point = world_.scene->space.wrap(state.position),
                  .normal = normal,
                  .approach_speed = dot(normal, state.velocity)};

    tally_.pocketed.push_back(dropped);
    pockets_.resize(world_.body_count);
    pockets_[dropped] = row.b;
    neighbours_.isolate(dropped);
    World::halt(body, Role::pocketed);
    body.in_pile = false;
    publish({&row, 1});
}

bool Stepper::has_enough_collisions() const {
    const std::optional<std::uint64_t>& most = world_.scene->settings.max_collisions;
    return most && tally_.collisions >= *most;
}

}  // namespace carom::step
