#include "carom/engine/step/stepper.hpp"

#include "carom/model/problem.hpp"

namespace carom::step {

void Stepper::reset(const Scene& scene, Observer* observer) {
    observer_ = observer;
    interests_ = observer != nullptr ? observer->interests() : Interests{};
    world_.reset(scene);
    world_.records_loads = interests_.loads;
    broad_phase_.reset();
    ledger_.reset();
    account_.clear();
    brake_.reset();
    pockets_.assign(scene.bodies.pocketed.empty() ? 0 : world_.body_count, std::nullopt);
    for (const auto& [body, pocket] : scene.bodies.pocketed) pockets_[body] = pocket;

    steps_.emplace(scene.settings.start_time, scene.settings.timestep);
    step_ = 0;
    in_step_ = awaits_rest_ = false;
    time_ = scene.settings.start_time;
    clock_ = {.origin = time_};
}

State Stepper::state_of(const Body& body) const {
    return body.is_under_way() ? body.path.state_at(clock_.now, *body.properties) : body.path.from;
}

BodyState Stepper::body(BodyIndex index) const {
    const Body& body = world_.bodies[index];
    const State state = state_of(body);
    const Space& space = world_.scene->space;
    const Vec3 origin = state.position - rotate(state.orientation, body.properties->center);
    BodyState result{space.wrap(origin), state.velocity, state.spin, state.orientation};
    for (int axis = 0; axis < 3; ++axis) {
        if (space.period[axis] == 0) continue;
        result.wraps[axis] =
            std::round((origin[axis] - result.position[axis]) / space.period[axis]);
    }
    if (body.role == Role::pocketed) {
        if (!pockets_.empty()) result.pocket = pockets_[index];
        result.motion = result.pocket ? Motion::pocketed : Motion::waiting;
    } else if (!body.is_under_way() || ((world_.gravity == 0 || body.is_driven()) &&
                                        state.velocity == Vec3{} && state.spin == Vec3{})) {
        result.motion = Motion::resting;
    }
    return result;
}

Stop Stepper::advance_to(double time, bool stop_at_rest) {
    awaits_rest_ = stop_at_rest;
    if (in_step_) resume();
    const Stop stop = run_to(time, stop_at_rest);
    ledger_.show_booked(clock_.now);
    show_open_accounts();
    return stop;
}

Stop Stepper::run_to(double time, bool stop_at_rest) {
    while (!has_enough_collisions()) {
        if (!in_step_) {
            start_step();
        } else if (is_at_rest()) {
            if (stop_at_rest) return Stop::rest;
            time_ = time;
            clock_.now = time - clock_.origin;
            return Stop::duration;
        } else if (const double event = next_event_time();
                   event < infinity && std::min(clock_.origin + event, step_end_) <= time) {
            clock_.now = event;
            time_ = std::clamp(clock_.time(), time_, step_end_);
            handle_event();
        } else if (step_end_ <= time) {
            clock_.now = clock_.end;
            time_ = step_end_;
            finish_step();
            if (stop_at_rest && *scene().settings.duration == until_rest)
                watch_for_endless_motion();
        } else {
            if (time > time_) clock_.now = std::max(clock_.now, time - clock_.origin);
            time_ = std::max(time_, time);
            return Stop::duration;
        }
    }
    return Stop::max_collisions;
}

void Stepper::start_step() {
    const Settings& settings = world_.scene->settings;
    // After a time at rest the count of steps has fallen behind, and the step is already under way.
    const double elapsed = (time_ - settings.start_time) / settings.timestep;
    if (elapsed > static_cast<double>(step_) + 2) step_ = static_cast<std::uint64_t>(elapsed) - 1;
    while ((*steps_)[step_ + 1] <= time_) ++step_;

    const double origin = (*steps_)[step_];
    step_end_ = (*steps_)[step_ + 1];
    clock_ = {origin, time_ - origin, step_end_ - origin};
    world_.begin_step(origin, clock_.now);
    ++ledger_.tally.events;
    in_step_ = true;
    begin_step();
}

void Stepper::finish_step() {
    world_.settle_driven(clock_.now);
    end_step();
    in_step_ = false;
}

void Stepper::watch_for_endless_motion() {
    ledger_.show_booked(0);
    switch (brake_.watch(world_, awake_bodies(), time_, ledger_.tally.lost)) {
        case Brake::Verdict::wait: return;
        case Brake::Verdict::brake: ledger_.tally.braked_bodies += awake_bodies().size(); return;
        case Brake::Verdict::give_up:
            throw RunError(
                "by t = " + number_text(time_) +
                " the bodies show no sign of coming to rest (nothing slows one that falls, or "
                "rolls without rolling_friction); give the run a duration");
    }
}

void Stepper::set_body(BodyIndex index, const BodyState& state) {
    Body& body = world_.bodies[index];
    const BodyState before = this->body(index);
    const bool stays = before.position == state.position &&
                       before.orientation == state.orientation && before.wraps == state.wraps &&
                       before.pocket == state.pocket && before.motion != Motion::waiting;
    const bool was_absent = body.role == Role::pocketed;
    if (stays && (!body.moves() || state.pocket)) return;
    if (in_step_ && time_ >= step_end_ && is_at_rest()) {
        finish_step();
        start_step();
    }
    brake_.reset();
    disturb(index);

    const State settled = body.path.from;
    world_.place(body, state, clock_.now);
    if (stays) {
        // Ending its interval may have mended an overlap, which must not be undone.
        body.path.from = {settled.position, state.velocity, state.spin, settled.orientation};
        body.rotation = to_matrix(settled.orientation);
        return;
    }
    if (state.pocket) {
        put_in_pocket(index, *state.pocket);
        if (!was_absent) on_pocketed();
        return;
    }
    if (was_absent && body.moves())
        world_.present.insert(std::ranges::upper_bound(world_.present, index), index);
    broad_phase_.isolate(index);
    broad_phase_.renew(index, clock_.now);
    world_.settle_driven_beside(body, clock_.now);
    on_placed(index, was_absent);
}

void Stepper::publish(std::span<Collision> rows) {
    if (rows.empty()) return;
    Tally& tally = ledger_.tally;
    ++tally.impacts;
    tally.collisions += rows.size();
    for (Collision& row : rows) {
        row.time = time_;
        row.impact = tally.impacts;
    }
    if (interests_.impacts) observer_->on_impact(rows, *this);
}

void Stepper::announce_motion_change(BodyIndex index) {
    if (interests_.motion_changes) observer_->on_motion_change(index, *this);
}

void Stepper::drop_in_pocket(BodyIndex index, BodyIndex pocket, Vec3 shift) {
    const Body& body = world_.bodies[index];
    const Body& hole = world_.bodies[pocket];
    const State& state = body.path.from;
    const Proxy& mouth = world_.proxies[hole.properties->first_proxy];
    const Vec3 offset = hole.path.position_at(clock_.now) - state.position + shift;
    const Vec3 normal = gap_of_bounds(0, mouth, hole.rotation, offset, {}).normal;
    Collision row{.kind = CollisionKind::pocket,
                  .a = index,
                  .b = *mouth.wall,
                  .point = world_.scene->space.wrap(state.position),
                  .normal = normal,
                  .approach_speed = dot(normal, state.velocity),
                  .impulse = body.properties->mass * length(state.velocity)};
    Account taken{.work = -world_.energy_of(body)};
    if (world_.records_loads)
        taken.loads.push_back({pocket, body.properties->mass * state.velocity});
    ledger_.book(taken);
    ledger_.tally.pocketed.push_back(index);
    put_in_pocket(index, row.b);
    on_pocketed();
    publish({&row, 1});
}

void Stepper::put_in_pocket(BodyIndex index, WallIndex pocket) {
    pockets_.resize(world_.body_count);
    pockets_[index] = pocket;
    broad_phase_.isolate(index);
    std::erase(world_.present, index);
    ledger_.retire(world_.bodies[index]);
    World::halt(world_.bodies[index], Role::pocketed);
    world_.bodies[index].in_heap = false;
}

bool Stepper::has_enough_collisions() const {
    const std::optional<std::uint64_t>& most = world_.scene->settings.max_collisions;
    return most && ledger_.tally.collisions >= *most;
}

}  // namespace carom::step
