#include "carom/engine/event/balls.hpp"

#include <cmath>

namespace carom::event {
namespace {

/// A changing spin has no closed-form orientation. Steps of this many radians keep the error of the
/// fourth-order Magnus series below a millionth of a radian over a shot.
constexpr double turn_per_step = 0.25;

/// Whole periods along each axis from `wrapped` to `position`.
Vec3 periods_between(const Space& space, Vec3 wrapped, Vec3 position) {
    Vec3 periods;
    for (int axis = 0; axis < 3; ++axis) {
        if (wrapped[axis] == position[axis]) continue;
        periods[axis] = std::round((position[axis] - wrapped[axis]) / space.period[axis]);
    }
    return periods;
}

}  // namespace

void Balls::reset(const Scene& scene, bool track_orientations) {
    scene_ = &scene;
    clock_ = {scene.settings.start_time, scene.drag};
    if (scene.table) cloth_ = {scene.table->cloth, length(scene.gravity)};
    flight_.reset(scene);
    curved_ = scene.table || scene.gravity != Vec3{} || scene.has_real_stiffness();
    resisted_ = scene.table || scene.drag > 0;
    kinetic_integral_ = lost_ = work_ = 0;
    pockets_.clear();
    kinds_.clear();
    for (const BodyKind& kind : scene.kinds) {
        kinds_.push_back({kind.radius, kind.inverse_mass(), kind.mass, kind.material.restitution});
    }

    const BodyIndex count = scene.body_count();
    const bool walls_move = std::ranges::any_of(scene.walls, &Wall::moves);
    stops_ = !curved_ && scene.drag > 0 && scene.settings.rest_speed > 0;
    in_play_.reset(count);
    carried_.reset(count);
    supported_.reset(count);
    fall_together_ = curved_ && !scene.table && !scene.has_real_stiffness() && count > few_balls &&
                     std::ranges::none_of(scene.kinds, &BodyKind::is_static);
    sways_.assign(walls_move ? count + 1 : 0, {});  // not empty even without balls
    records_.assign(count, {});
    phases_.assign(curved_ || stops_ || walls_move ? count : 0, {});
    spins_.assign(scene.table ? count : 0, {});
    orientations_.resize(track_orientations ? count : 0);
    wraps_.assign(scene.space.repeats() ? count : 0, {});
    for (BodyIndex ball = 0; ball < count; ++ball) {
        records_[ball].kind = scene.bodies.kinds[ball];
        place(ball, scene.initial_state(ball), 0);
    }
}

Vec3 Balls::spin_on_table(BodyIndex ball, double now) const {
    return cloth_.spin_after(phases_[ball], radius(ball), spins_[ball], now - records_[ball].clock);
}

bool Balls::is_moving(BodyIndex ball) const {
    return records_[ball].velocity != Vec3{} || is_carried(ball) ||
           (curved_ &&
            (phases_[ball].acceleration != Vec3{} || phases_[ball].motion == Motion::spinning));
}

Quaternion Balls::orientation(BodyIndex ball, double now, double scenario_time) const {
    if (orientations_.empty()) {
        return scene_->bodies.orientations.empty() ? Quaternion{}
                                                   : scene_->bodies.orientations[ball];
    }
    Quaternion turned = orientations_[ball].orientation;
    const double elapsed = scenario_time - orientations_[ball].scenario_time;
    const double since = records_[ball].clock;
    const Vec3 first = spin(ball, since);
    const Vec3 last = spin(ball, now);
    if (first == last) return unit(rotation_by(elapsed * first) * turned);

    const double steps = std::ceil(std::max(length(first), length(last)) * elapsed / turn_per_step);
    const double step = elapsed / steps;
    for (std::int64_t done = 0; done < static_cast<std::int64_t>(steps); ++done) {
        const Vec3 from = spin(ball, since + static_cast<double>(done) * step);
        const Vec3 to = spin(ball, since + static_cast<double>(done + 1) * step);
        turned = rotation_by(step / 2 * (from + to) + square(step) / 12 * cross(to, from)) * turned;
    }
    return unit(turned);
}

void Balls::locate(BodyIndex ball, Vec3 position, BodyState& state) const {
    state.position = position;
    if (wraps_.empty()) return;
    state.position = scene_->space.wrap(position);
    state.wraps = periods_between(scene_->space, state.position, position);
    for (int axis = 0; axis < 3; ++axis) state.wraps[axis] += wraps_[ball][axis];
}

BodyState Balls::state(BodyIndex ball, double now, double scenario_time) const {
    const BallPath current = path(ball, now);
    BodyState state;
    locate(ball, current.position, state);
    state.velocity = clock_.decay(now) * current.velocity;
    state.spin = spin(ball, now);
    state.orientation = orientation(ball, now, scenario_time);
    state.motion = scene_->table     ? phases_[ball].motion
                   : is_moving(ball) ? Motion::moving
                                     : Motion::resting;
    if (in_play_.holds(ball)) return state;
    const auto held = pockets_.find(ball);
    state.motion = held != pockets_.end() ? Motion::pocketed : Motion::waiting;
    if (held != pockets_.end()) state.pocket = held->second;
    return state;
}

Phase Balls::free_phase(BodyIndex ball, Vec3 velocity, Vec3 spin, double now) const {
    if (is_static(ball)) return {.motion = Motion::resting};
    if (flight_.is_possible()) {
        const Vec3 position = path(ball, now).position;
        if (is_airborne(position, velocity, radius(ball)))
            return flight_.phase_of(radius(ball), position, velocity);
    }
    if (scene_->table) return cloth_.phase_of(radius(ball), velocity, spin);
    if (!stops_ || velocity == Vec3{}) return {.acceleration = scene_->gravity};
    const double left = clock_.decay(now) * scene_->settings.rest_speed / length(velocity);
    return {.duration = std::max(0.0, clock_.time_of_decay(left) - now)};
}

/// m/2 times the integral of v^2 dt. Under drag that is decay v^2 in the solver's time.
double Balls::kinetic_since_change(BodyIndex ball, double now) const {
    const double time = now - records_[ball].clock;
    const double middle = records_[ball].clock + time / 2;
    const BallPath midway = path(ball, middle);
    const double mean =
        length_squared(midway.velocity) + length_squared(time * midway.acceleration) / 12;
    return kind(ball).mass / 2 * mean * clock_.decay(middle) * time;
}

double Balls::kinetic_integral(double now) const {
    double sum = kinetic_integral_;
    if (!wraps_.empty())
        in_play_.for_each([&](BodyIndex ball) { sum += kinetic_since_change(ball, now); });
    return sum;
}

/// Drag is the force m k v. Its mean along the way, times the way, is its work.
double Balls::lost_since_change(BodyIndex ball, double now) const {
    const Ball& record = records_[ball];
    const double time = now - record.clock;
    if (scene_->table) {
        return kind(ball).mass *
               cloth_.loss_over(phases_[ball], radius(ball), record.velocity, spins_[ball], time);
    }
    const double mean_decay = clock_.decay(record.clock + time / 2);
    return kind(ball).mass * scene_->drag * mean_decay * length_squared(record.velocity) * time;
}

double Balls::lost(double now) const {
    double sum = lost_;
    if (resisted_) in_play_.for_each([&](BodyIndex ball) { sum += lost_since_change(ball, now); });
    return sum;
}

BallPath Balls::carried_path(BodyIndex ball, double now) const {
    return swaying_path(ball, now).after(0);
}

/// What carries a ball pushes it with m (a - g). This is the integral of that times its velocity.
double Balls::work_since_change(BodyIndex ball, double now) const {
    const BallPath from = carried_path(ball, records_[ball].clock);
    const BallPath to = carried_path(ball, now);
    return kind(ball).mass * (dot(to.velocity - from.velocity, to.velocity + from.velocity) / 2 -
                              dot(scene_->gravity, to.position - from.position));
}

double Balls::work(double now) const {
    double sum = work_;
    carried_.for_each([&](BodyIndex ball) { sum += work_since_change(ball, now); });
    return sum;
}

void Balls::turn(BodyIndex ball, double now) {
    if (orientations_.empty()) return;
    const double scenario_time = clock_.scenario_time(now);
    orientations_[ball] = {orientation(ball, now, scenario_time), scenario_time};
}

void Balls::advance(BodyIndex ball, double now) {
    Ball& record = records_[ball];
    turn(ball, now);
    if (record.clock == now) return;
    if (!wraps_.empty()) kinetic_integral_ += kinetic_since_change(ball, now);
    if (resisted_) lost_ += lost_since_change(ball, now);
    if (is_carried(ball)) work_ += work_since_change(ball, now);
    if (scene_->table) spins_[ball] = spin(ball, now);
    if (!phases_.empty()) phases_[ball].duration = std::max(0.0, phase_end(ball) - now);
    const BallPath current = steady_path(ball, now);
    record.position = current.position;
    record.velocity = current.velocity;
    record.clock = now;
}

void Balls::launch(BodyIndex ball, Vec3 velocity, Vec3 spin, const Phase& phase, double now) {
    advance(ball, now);
    if (is_carried(ball)) stop_carrying(ball, now);
    records_[ball].velocity = scene_->drag > 0 ? velocity / clock_.decay(now) : velocity;
    ++records_[ball].changes;
    if (spins_.empty() && spin != Vec3{}) spins_.resize(size());
    if (!spins_.empty()) spins_[ball] = spin;
    if (!phases_.empty()) set_phase(ball, phase);
}

void Balls::set_phase(BodyIndex ball, const Phase& phase) {
    phases_[ball] = phase;
    if (!fall_together_) return;
    const bool is_free = phase.acceleration == scene_->gravity && phase.duration == infinity;
    supported_.set(ball, !is_free && phase.motion != Motion::pocketed);
}

void Balls::set_spin(BodyIndex ball, Vec3 spin, double now) {
    turn(ball, now);
    if (spins_.empty()) spins_.resize(size());
    spins_[ball] = spin;
}

void Balls::carry(BodyIndex ball, const Sway& sway, double now) {
    const BallPath offset = sway.at(elapsed(now));
    records_[ball].position -= offset.position;
    records_[ball].velocity -= offset.velocity;
    sways_[ball] = sway;
    carried_.set(ball, true);
}

/// The ball must have been advanced.
void Balls::stop_carrying(BodyIndex ball, double now) {
    const BallPath current = carried_path(ball, now);
    records_[ball].position = current.position;
    records_[ball].velocity = current.velocity;
    carried_.set(ball, false);
}

void Balls::hold(BodyIndex ball, Vec3 position, Vec3 velocity, Vec3 spin, double now) {
    launch(ball, velocity, spin, {.motion = Motion::flying}, now);
    records_[ball].position = position;
}

void Balls::end_phase(BodyIndex ball, double now) {
    advance(ball, now);
    if (is_carried(ball)) stop_carrying(ball, now);
    Vec3 velocity = records_[ball].velocity;
    if (stops_) {  // drag has slowed it to the rest_speed
        lost_ += kind(ball).mass * length_squared(clock_.decay(now) * velocity) / 2;
        velocity = {};
    }
    Vec3 turning = spin(ball, now);
    if (scene_->table) ClothMotion::finish(phases_[ball].motion, radius(ball), velocity, turning);
    launch(ball, velocity, turning, free_phase(ball, velocity, turning, now), now);
}

void Balls::drop_into(WallIndex pocket, BodyIndex ball, double now) {
    launch(ball, {}, {}, {.motion = Motion::pocketed}, now);
    pockets_[ball] = pocket;
    in_play_.set(ball, false);
}

void Balls::place(BodyIndex ball, const BodyState& state, double now) {
    if (!in_play_.holds(ball)) records_[ball].clock = now;  // epochs have passed it by
    if (records_[ball].clock != now) advance(ball, now);
    if (is_carried(ball)) stop_carrying(ball, now);
    records_[ball].position = state.position;
    if (!orientations_.empty())
        orientations_[ball] = {state.orientation, clock_.scenario_time(now)};
    if (!wraps_.empty()) {
        for (int axis = 0; axis < 3; ++axis) {
            wraps_[ball][axis] = static_cast<std::int32_t>(state.wraps[axis]);
        }
    }
    if (state.pocket) {
        drop_into(*state.pocket, ball, now);
        return;
    }
    if (state.motion == Motion::waiting) return;
    pockets_.erase(ball);
    in_play_.set(ball, true);
    launch(ball, state.velocity, state.spin, free_phase(ball, state.velocity, state.spin, now),
           now);
}

void Balls::release(BodyIndex ball, double now) {
    const Vec3 velocity = path(ball, now).velocity;
    launch(ball, velocity, spin(ball, now), free_phase(ball, velocity, {}, now), now);
}

void Balls::wrap(BodyIndex ball, double now) {
    if (wraps_.empty()) return;
    const Vec3 position = path(ball, now).position;
    if (scene_->space.holds(position)) return;
    const Vec3 wrapped = scene_->space.wrap(position);
    advance(ball, now);
    records_[ball].position =
        is_carried(ball) ? records_[ball].position + (wrapped - position) : wrapped;
    const Vec3 periods = periods_between(scene_->space, wrapped, position);
    for (int axis = 0; axis < 3; ++axis)
        wraps_[ball][axis] += static_cast<std::int32_t>(periods[axis]);
}

void Balls::begin_epoch(double now, double scenario_time, bool release_all) {
    const double decay = clock_.decay(now);
    in_play_.for_each([&](BodyIndex ball) { advance(ball, now); });
    if (release_all) carried_.for_each([&](BodyIndex ball) { stop_carrying(ball, now); });
    clock_ = {scenario_time, scene_->drag};
    const bool new_phases = !phases_.empty() && !scene_->table && (release_all || stops_);
    in_play_.for_each([&](BodyIndex ball) {
        Ball& record = records_[ball];
        record.clock = 0;
        record.velocity *= decay;
        if (new_phases) set_phase(ball, free_phase(ball, record.velocity, {}, 0));
    });
}

}  // namespace carom::event
