#include "carom/engine/event/squeezes.hpp"

#include <algorithm>

namespace carom::event {
namespace {

/// A contact's speed changes little in this many steps, and its step as the fifth root of that.
constexpr std::uint64_t steps_between_choices = 8;

/// A scan at least this often lets go of idle members, and keeps up the members' orientations.
constexpr std::uint64_t most_steps_between_scans = 128;

/// A contact that has yet to close is stepped as if it closed at this share of the group's speed,
/// which takes steps four times as long as the full speed would.
constexpr double least_speed_share = 1e-3;

/// The cloth's resistance can hold balls pressed together for ever. A group on a table stops once
/// it has been slower than this, in m/s, for so many steps; at that speed a ball rolls 5
/// micrometres.
constexpr double stalled_speed = 1e-3;
constexpr std::uint64_t stalled_steps = 256;

/// A spell that changes no speed by this share of the group's is rounding, and is not logged.
constexpr double least_logged_share = 1e-9;

}  // namespace

void Squeezes::reset(bool logging) {
    logging_ = logging;
    gravity_ = length(world_.scene->gravity);
    lost_ = 0;
    around_.reset();
    while (any()) close_group(groups_[active_.back()]);
    pocketed_.clear();
    world_.squeezed.assign(world_.scene->has_real_stiffness() ? world_.balls.size() : 0, {});
}

Squeezes::Group& Squeezes::open_group() {
    if (spare_.empty()) {
        spare_.push_back(static_cast<std::uint32_t>(groups_.size()));
        groups_.emplace_back().index = spare_.back();
    }
    active_.push_back(spare_.back());
    spare_.pop_back();
    Group& group = groups_[active_.back()];
    group.squeeze.clear();
    group.squeeze.time = world_.now;
    group.impact = ++tally_.impacts;
    group.steps = group.steps_when_lively = 0;
    group.preview_time.reset();
    return group;
}

void Squeezes::close_group(Group& group) {
    std::erase(active_, group.index);
    spare_.push_back(group.index);
}

void Squeezes::begin(BodyIndex ball) {
    Group& group = open_group();
    admit(group, ball);
    scan(group);
}

void Squeezes::begin_with_overlaps() {
    const Balls& balls = world_.balls;
    const auto is_free = [&](BodyIndex ball) {
        return !balls.is_static(ball) && !balls.is_pocketed(ball) && !world_.is_squeezed(ball);
    };
    preloading_ = true;
    for (BodyIndex ball = 0; ball < balls.size(); ++ball) {
        const auto overlaps = [&](BodyIndex other) {
            const Vec3 offset = world_.shortest(balls[other].position - balls[ball].position);
            return length(offset) < balls.radius(ball) + balls.radius(other);
        };
        if (is_free(ball) && std::ranges::any_of(world_.neighbours.balls_near(ball), overlaps))
            begin(ball);
    }
    preloading_ = false;
}

void Squeezes::admit(Group& group, BodyIndex ball) {
    Balls& balls = world_.balls;
    const BallPath path = balls.path(ball, world_.now);
    const Vec3 spin = balls.spin(ball, world_.now);
    const BallKind& kind = balls.kind(ball);
    const double inertia = ball_inertia_factor(world_.scene->dimensions()) * square(kind.radius);
    world_.squeezed[ball] = {group.index, static_cast<std::uint32_t>(group.squeeze.balls.size())};
    group.squeeze.balls.push_back({ball, path.position, path.velocity, spin, kind.radius,
                                   kind.inverse_mass, kind.inverse_mass / inertia});
    loads_.release(ball, balls.clock().scenario_time(world_.now));
    predictor_.forget(ball);
    calendar_.schedule(ball, Event());
}

void Squeezes::advance(BodyIndex ball, double until) {
    Group& group = group_of(ball);
    const double next_event = calendar_.next().time;
    while (true) {
        const std::uint64_t collisions = tally_.collisions;
        step_to_now(group);
        if (group.squeeze.is_over(around_)) return dissolve(group, false);
        if (group.steps % steps_between_choices == 0) group.best_step = 0;
        plan_step(group);
        if (group.step_end >= group.scan_due ||
            group.steps >= group.steps_at_scan + most_steps_between_scans) {
            return has_stalled(group) ? dissolve(group, true) : scan(group);
        }
        if (group.step_end >= next_event || tally_.collisions != collisions ||
            world_.balls.clock().scenario_time(group.step_end) > until) {
            return schedule(group);
        }
        world_.now = group.step_end;
    }
}

void Squeezes::step_to_now(Group& group) {
    Squeeze& squeeze = group.squeeze;
    group.preview_time.reset();
    if (!(world_.now > squeeze.time)) return;
    group.last_step = world_.now - squeeze.time;
    squeeze.step(group.last_step, around_);
    squeeze.time = world_.now;
    ++group.steps;
    if (!squeeze.spells.empty()) log_spells(group);
    if (!loads_.is_wanted()) return;
    for (const Squeeze::Spring& spring : squeeze.springs) {
        if (spring.b != immovable) continue;
        Collision row;
        around_.name(spring.other, true, row);
        loads_.add_impulse(row.kind, row.b, unpacked(spring.impulse));
    }
}

void Squeezes::log_spells(Group& group) {
    for (const Squeeze::Spell& spell : group.squeeze.spells) {
        if (!(spell.impulse * spell.mobility > least_logged_share * group.speed_limit)) continue;
        Collision row{.time = world_.balls.clock().scenario_time(spell.start),
                      .impact = group.impact,
                      .a = spell.a,
                      .point = world_.scene->space.wrap(spell.point),
                      .normal = spell.normal,
                      .approach_speed = spell.approach_speed,
                      .impulse = spell.impulse};
        around_.name(spell.other, spell.is_obstacle, row);
        ++tally_.collisions;
        if (row.kind == CollisionKind::body) {
            tally_.virial +=
                row.impulse * (world_.balls.radius(row.a) + world_.balls.radius(row.b));
            if (row.b < row.a) {
                std::swap(row.a, row.b);
                row.normal = Vec3{} - row.normal;
            }
        }
        if (logging_) log_.add(row);
    }
    group.squeeze.spells.clear();
}

/// A step always moves the clock, however stiff the balls.
void Squeezes::plan_step(Group& group) {
    if (group.best_step == 0) {
        const double falling = std::sqrt(gravity_ * group.squeeze.balls.front().radius);
        group.best_step =
            group.squeeze.choose_step(least_speed_share * (group.speed_limit + falling));
    }
    const double end = std::min(world_.now + group.best_step, group.scan_due);
    group.step_end = std::max(end, world_.now * (1 + 2 * epsilon));
}

void Squeezes::schedule(const Group& group) {
    calendar_.schedule(group.squeeze.balls.front().id, Event(group.step_end, EventType::phase_end));
}

void Squeezes::schedule_all() {
    for (const std::uint32_t index : active_) schedule(groups_[index]);
}

bool Squeezes::has_stalled(Group& group) const {
    const auto is_lively = [](const Squeeze::Ball& ball) {
        return std::max(largest_magnitude(ball.velocity),
                        ball.radius * largest_magnitude(ball.spin)) > stalled_speed;
    };
    if (!world_.scene->table || std::ranges::any_of(group.squeeze.balls, is_lively))
        group.steps_when_lively = group.steps;
    return group.steps >= group.steps_when_lively + stalled_steps;
}

void Squeezes::dissolve(Group& group, bool halt) {
    Squeeze& squeeze = group.squeeze;
    for (Squeeze::Spring& spring : squeeze.springs) squeeze.release(spring, around_);
    log_spells(group);
    lost_ += squeeze.lost + (halt ? squeeze.kinetic_energy() : 0);
    for (const Squeeze::Ball& ball : squeeze.balls) release(ball, halt);
    close_group(group);
    predict_released();
}

/// A ball that halts in the air lies on others, and stays there until they are hit.
void Squeezes::release(const Squeeze::Ball& ball, bool halt) {
    Balls& balls = world_.balls;
    Vec3 position = ball.position;
    Vec3 velocity = halt ? Vec3{} : ball.velocity;
    Vec3 spin = halt ? Vec3{} : ball.spin;
    if (around_.balls_fly) {
        const double height = position.z - ball.radius;
        const bool is_low = around_.slate->is_low_hop(height, velocity.z);
        if (is_low)
            lost_ += around_.slate->drop_hop(ball.radius, velocity, spin) / ball.inverse_mass;
        if (is_low || height < 0) {
            lost_ += gravity_ * height / ball.inverse_mass;
            position.z = ball.radius;
        }
    }
    balls.hold(ball.id, position, velocity, spin, world_.now);
    const Phase phase = halt ? Phase{.motion = Motion::resting}
                             : balls.free_phase(ball.id, velocity, spin, world_.now);
    balls.launch(ball.id, velocity, spin, phase, world_.now);
    world_.squeezed[ball.id] = {};
    released_.push_back(ball.id);
}

void Squeezes::predict_released() {
    for (const BodyIndex ball : released_) calendar_.schedule(ball, predictor_.predict(ball));
    released_.clear();
}

std::optional<std::pair<BodyIndex, Event>> Squeezes::take_pocketed() {
    if (pocketed_.empty()) return std::nullopt;
    const auto last = pocketed_.back();
    pocketed_.pop_back();
    return last;
}

void Squeezes::begin_epoch() {
    for (const std::uint32_t index : active_) {
        Group& group = groups_[index];
        group.squeeze.shift_time(-world_.now);
        group.step_end -= world_.now;
        group.scan_due -= world_.now;
        group.preview_time.reset();
    }
}

bool Squeezes::set_member(BodyIndex ball, const BodyState& state) {
    Group& group = group_of(ball);
    step_to_now(group);
    group.step_end = group.scan_due = world_.now;
    const std::uint32_t place = world_.squeezed[ball].place;
    Squeeze::Ball& member = group.squeeze.balls[place];
    if (!state.pocket && state.position == world_.scene->space.wrap(member.position)) {
        member.velocity = state.velocity;
        member.spin = state.spin;
        return true;
    }
    remove_springs_of(group, place);
    release_idle_members(group);
    released_.clear();
    return false;
}

void Squeezes::finish() {
    for (const std::uint32_t index : active_) {
        groups_[index].squeeze.report_open_spells();
        log_spells(groups_[index]);
    }
}

double Squeezes::earliest_unlogged() const {
    double earliest = infinity;
    for (const std::uint32_t index : active_)
        earliest = std::min(earliest, groups_[index].squeeze.earliest_unreported());
    return world_.balls.clock().scenario_time(earliest);
}

const Squeeze& Squeezes::preview(const Group& group) const {
    if (!(world_.now > group.squeeze.time)) return group.squeeze;
    if (group.preview_time != world_.now) {
        group.preview = group.squeeze;
        group.preview.step(world_.now - group.squeeze.time, around_);
        group.preview_time = world_.now;
    }
    return group.preview;
}

const Squeeze::Ball& Squeezes::member(BodyIndex ball) const {
    const auto [group, place] = world_.squeezed[ball];
    return preview(groups_[group]).balls[place];
}

double Squeezes::elastic_energy() const {
    double energy = 0;
    for (const std::uint32_t index : active_)
        energy += preview(groups_[index]).elastic_energy(around_);
    return energy;
}

double Squeezes::lost() const {
    double sum = lost_;
    for (const std::uint32_t index : active_) sum += preview(groups_[index]).lost;
    return sum;
}

/// They are the mean forces over each group's last step.
void Squeezes::add_forces(std::vector<ContactForce>& forces) const {
    for (const std::uint32_t index : active_) {
        const Group& group = groups_[index];
        for (const Squeeze::Spring& spring : group.squeeze.springs) {
            if (!spring.is_loaded()) continue;
            const Squeeze::Ball& ball = group.squeeze.balls[spring.a];
            const Vec3 arm = spring.arm_share * ball.radius * spring.indentation.normal;
            ContactForce contact{.a = ball.id,
                                 .point = world_.scene->space.wrap(ball.position + arm),
                                 .normal = spring.indentation.normal,
                                 .force = unpacked(spring.impulse) / group.last_step};
            around_.name(spring.other, spring.b == immovable, contact);
            if (contact.kind == CollisionKind::body && contact.b < contact.a) {
                std::swap(contact.a, contact.b);
                contact.normal = -contact.normal;
                contact.force = -contact.force;
            }
            forces.push_back(contact);
        }
    }
}

}  // namespace carom::event
