#include "carom/impact/squeeze.hpp"

#include <algorithm>

#include "carom/math/constants.hpp"
#include "carom/math/portable.hpp"

// The force of a spring splits in two, as under the rigid hertz law. The part e^2 F is elastic. The
// rest acts only against closing, as friction acts only against slip, and both go no further than
// stopping what they oppose. All contacts are updated from the same velocities, which keeps
// symmetry.
namespace carom {
namespace {

/// The step, in radians of the fastest spring at its deepest; a contact lasts about four. Errors of
/// timing matter most where a whole pulse is handed on along a few balls, which take the fine step.
/// The coarse one gives a lone pair its speeds to 5e-5, and a rack to 3e-4.
constexpr double fine_radians = 1.0 / 20;
constexpr double coarse_radians = 1.0 / 10;
constexpr std::size_t most_fine_springs = 12;

/// Fitted friction is taken as straight over this change of slip, in m/s, which is right to 0.2%.
constexpr double friction_span = 1.0 / 8;

/// The step is kept while it is within these factors of the best.
constexpr double longest_kept_step = 1.15;
constexpr double shortest_kept_step = 0.6;

/// A pair is about to touch if it will within this many steps.
constexpr double steps_ahead = 3;

/// A spell this long is a lasting contact, some twenty times longer than an impact.
constexpr std::uint32_t steps_of_lasting_contact = 2048;

constexpr double fifth_power(double x) { return square(square(x)) * x; }

/// The work of F = k depth^1.5.
double spring_energy(double stiffness, double depth) {
    return depth > 0 ? 0.4 * stiffness * square(depth) * std::sqrt(depth) : 0;
}

/// The exponential of fitted friction would cost more than the rest of a step.
double friction_at(Squeeze::Spring& spring, double slip) {
    const Friction& friction = spring.material.friction;
    if (!friction.fitted) return friction.coefficient;
    auto& [from, value, slope] = spring.friction_chord;
    if (slip < from || slip > from + friction_span) {
        from = std::max(slip - friction_span / 2, 0.0);
        value = friction.at(from);
        slope = (friction.at(from + friction_span) - value) / friction_span;
    }
    return value + slope * (slip - from);
}

}  // namespace

void Squeeze::clear() {
    balls.clear();
    springs.clear();
    spells.clear();
    loaded_.clear();
    lost = step_ = 0;
}

/// At depth d a spring has the frequency w, with w^2 = 1.5 k sqrt(d) times the mobility, and an
/// energy E takes it to d^2.5 = 2.5 E / k.
void Squeeze::add_spring(Spring spring, const SqueezeSurroundings& around, bool is_preloaded) {
    spring.mobility =
        balls[spring.a].inverse_mass + (spring.b == immovable ? 0 : balls[spring.b].inverse_mass);
    spring.frequency_factor =
        fifth_power(1.5 * spring.stiffness * spring.mobility) * 2.5 / spring.stiffness;
    spring.indentation = measure(spring, around);
    spring.elastic_share = square(spring.material.restitution_at(closing_speed(spring)));
    if (!is_preloaded) {
        spring.offset = std::max(spring.indentation.depth, 0.0);
        spring.indentation.depth -= spring.offset;
    }
    springs.push_back(spring);
}

Indentation Squeeze::measure(const Spring& spring, const SqueezeSurroundings& around) const {
    const Ball& a = balls[spring.a];
    if (spring.b == immovable) return around.indentation(spring.other, a.position, a.radius);
    Vec3 offset = balls[spring.b].position - a.position;
    if (around.periodic_space != nullptr) offset = around.periodic_space->shortest(offset);
    const double distance = length(offset);
    return {distance > 0 ? (1 / distance) * offset : unit_x,
            a.radius + balls[spring.b].radius - distance};
}

double Squeeze::closing_speed(const Spring& spring) const {
    const Vec3 other = spring.b == immovable ? Vec3{} : balls[spring.b].velocity;
    return dot(balls[spring.a].velocity - other, spring.indentation.normal);
}

double Squeeze::choose_step(double least_speed) {
    double fastest = 0;  // w^10
    for (const Spring& spring : springs) {
        const double depth = spring.indentation.depth;
        const double closing = closing_speed(spring);
        const double speed = std::max(depth > 0 ? std::abs(closing) : closing, least_speed);
        const double energy =
            spring_energy(spring.stiffness, depth) + square(speed) / (2 * spring.mobility);
        fastest = std::max(fastest, spring.frequency_factor * energy);
    }
    const bool is_fine = springs.size() > 1 && springs.size() <= most_fine_springs;
    const double radians = is_fine ? fine_radians : coarse_radians;
    const double excess = fastest * square(fifth_power(step_ / radians));  // over the best, ^10
    if (excess > square(fifth_power(longest_kept_step)) ||
        excess < square(fifth_power(shortest_kept_step))) {
        step_ = radians * portable::pow(fastest, -0.1);
    }
    return step_;
}

void Squeeze::step(double duration, const SqueezeSurroundings& around) {
    for (Ball& ball : balls) {
        ball.position += duration / 2 * ball.velocity;
        ball.start_velocity = ball.velocity;
        ball.start_spin = ball.spin;
        ball.conservative_kick = duration * around.gravity;
        ball.support = 0;
        ball.loaded_springs = 0;
    }

    loaded_.clear();
    for (std::uint32_t index = 0; index < springs.size(); ++index) {
        Spring& spring = springs[index];
        spring.indentation = measure(spring, around);
        spring.offset = std::clamp(spring.indentation.depth, 0.0, spring.offset);
        spring.indentation.depth -= spring.offset;
        if (spring.indentation.depth > 0) {
            load(spring, duration);
            loaded_.push_back(index);
        } else if (spring.is_loaded()) {
            end_spell(spring);
        }
    }
    for (Ball& ball : balls) ball.velocity += ball.conservative_kick;

    const bool on_table = around.slate != nullptr;
    solve_restitution();
    if (on_table) solve_support(around.balls_fly);
    solve_friction();
    if (on_table) solve_support(around.balls_fly);

    for (Ball& ball : balls) {
        if (ball.support > 0) finish_on_slate(ball, duration, *around.slate);
        const Vec3 mean_velocity = (ball.start_velocity + ball.velocity) / 2;
        const Vec3 resisted = ball.start_velocity + ball.conservative_kick - ball.velocity;
        lost += dot(resisted, mean_velocity) / ball.inverse_mass +
                dot(ball.start_spin - ball.spin, ball.start_spin + ball.spin) /
                    (2 * ball.inverse_inertia);
        ball.position += duration / 2 * ball.velocity;
    }
    time += duration;
}

/// Works out a spring's force for this step, and applies its elastic part.
void Squeeze::load(Spring& spring, double duration) {
    Ball& a = balls[spring.a];
    const auto [normal, depth] = spring.indentation;
    const double other_radius = spring.b == immovable ? 0 : balls[spring.b].radius;
    const double indented = (depth + spring.offset) / (a.radius + other_radius);
    spring.point = a.position + a.radius * (1 - indented) * normal;
    spring.start_speed = closing_speed(spring);

    Spell& spell = spring.spell;
    if (spring.steps == 0) {
        const double since =
            spring.start_speed * duration > depth ? depth / spring.start_speed : duration;
        spell = {.a = a.id,
                 .other = spring.other,
                 .start = time + duration / 2 - since,
                 .normal = normal,
                 .mobility = spring.mobility,
                 .is_obstacle = spring.b == immovable};
        spell.point = a.position - since * a.velocity + a.radius * normal;
        spring.loss_share = 1;
    }
    if (spring.steps < steps_of_lasting_contact && ++spring.steps == steps_of_lasting_contact)
        spells.push_back(spell);
    if (spring.start_speed > spell.approach_speed) {
        spell.approach_speed = spring.start_speed;
        if (spring.material.restitution_curve != nullptr) {
            const double share = square(spring.material.restitution_at(spring.start_speed));
            const double before = std::exchange(spring.elastic_share, share);
            lost += (before - share) *
                    spring_energy(spring.stiffness, depth - duration / 2 * spring.start_speed);
        }
    }

    spring.full_impulse = duration * spring.stiffness * depth * std::sqrt(depth);
    const Vec3 elastic = spring.elastic_share * spring.full_impulse * normal;
    a.conservative_kick -= a.inverse_mass * elastic;
    ++a.loaded_springs;
    if (spring.b == immovable) return;
    balls[spring.b].conservative_kick += balls[spring.b].inverse_mass * elastic;
    ++balls[spring.b].loaded_springs;
}

void Squeeze::end_spell(Spring& spring) {
    if (spring.steps < steps_of_lasting_contact) spells.push_back(spring.spell);
    spring.steps = 0;
    spring.impulse = {};
}

void Squeeze::push(const Spring& spring, double impulse) {
    balls[spring.a].velocity -= balls[spring.a].inverse_mass * impulse * spring.indentation.normal;
    if (spring.b == immovable) return;
    balls[spring.b].velocity += balls[spring.b].inverse_mass * impulse * spring.indentation.normal;
}

/// Contacts that share a ball each stop only their share, or together they would overshoot.
int Squeeze::sharers(const Spring& spring) const {
    return std::max(balls[spring.a].loaded_springs,
                    spring.b == immovable ? 0 : balls[spring.b].loaded_springs);
}

/// The lossy part of a force acts for the share of the step in which its contact closes, or holds
/// the contact still if that takes less. Each starts from its last share, which seldom changes.
void Squeeze::solve_restitution() {
    const auto lossy_part = [](const Spring& spring) {
        return (1 - spring.elastic_share) * spring.full_impulse;
    };
    for (const std::uint32_t index : loaded_)
        push(springs[index], springs[index].loss_share * lossy_part(springs[index]));

    corrections_.clear();
    for (const std::uint32_t index : loaded_) {
        Spring& spring = springs[index];
        const double whole = lossy_part(spring) * spring.mobility;  // as a change of speed
        const double start = spring.start_speed;
        const double end = closing_speed(spring) + spring.loss_share * whole;  // without it
        double share = end > 0 ? 1 : 0;
        if (start > 0 ? end < whole : end > 0 && whole > 0) {
            const double holding =
                whole > 0 ? spring.loss_share + (end / whole - spring.loss_share) / sharers(spring)
                          : 0;
            share = start > 0 ? std::max(start / (start - end + whole), holding)
                              : std::min(end / (end - start), holding);
            share = std::clamp(share, 0.0, 1.0);
        }
        corrections_.push_back((share - std::exchange(spring.loss_share, share)) *
                               lossy_part(spring));
    }
    for (std::size_t i = 0; i < loaded_.size(); ++i) {
        Spring& spring = springs[loaded_[i]];
        if (corrections_[i] != 0) push(spring, corrections_[i]);
        const double impulse = spring.full_impulse - (1 - spring.loss_share) * lossy_part(spring);
        spring.impulse = impulse * spring.indentation.normal;
        spring.spell.impulse += impulse;
    }
}

void Squeeze::solve_friction() {
    const auto arm_of_b = [&](const Spring& spring) {
        const double reach = balls[spring.b].radius / balls[spring.a].radius;
        return reach * (balls[spring.a].position - spring.point);
    };
    frictions_.clear();
    for (const std::uint32_t index : loaded_) {
        Spring& spring = springs[index];
        if (!spring.material.friction.acts()) continue;
        const Ball& a = balls[spring.a];
        const Vec3 arm = spring.point - a.position;
        Vec3 velocity = a.velocity + cross(a.spin, arm);
        double mobility = spring.mobility + a.inverse_inertia * length_squared(arm);
        if (spring.b != immovable) {
            const Ball& b = balls[spring.b];
            const Vec3 other_arm = arm_of_b(spring);
            velocity -= b.velocity + cross(b.spin, other_arm);
            mobility += b.inverse_inertia * length_squared(other_arm);
        }
        const Vec3 slip = tangential(velocity, spring.indentation.normal);
        const double speed = length(slip);
        const double limit =
            friction_at(spring, speed) * dot(spring.impulse, spring.indentation.normal);
        const double stopping = 1 / (mobility * sharers(spring));
        frictions_.push_back((limit < stopping * speed ? limit / speed : stopping) * slip);
    }
    const Vec3* friction = frictions_.data();
    for (const std::uint32_t index : loaded_) {
        Spring& spring = springs[index];
        if (!spring.material.friction.acts()) continue;
        const Vec3 impulse = *friction++;
        spring.impulse += impulse;
        Ball& a = balls[spring.a];
        a.velocity -= a.inverse_mass * impulse;
        a.spin -= a.inverse_inertia * cross(spring.point - a.position, impulse);
        if (spring.b == immovable) continue;
        Ball& b = balls[spring.b];
        b.velocity += b.inverse_mass * impulse;
        b.spin += b.inverse_inertia * cross(arm_of_b(spring), impulse);
    }
}

void Squeeze::solve_support(bool balls_fly) {
    for (Ball& ball : balls) {
        if (ball.position.z > ball.radius) continue;
        const double unsupported = ball.velocity.z - ball.support;
        ball.support = std::max(-unsupported, 0.0);
        ball.velocity.z = balls_fly ? std::max(unsupported, 0.0) : 0;
    }
}

/// A ball that falls on the slate bounces, unless another is pressing on it.
void Squeeze::finish_on_slate(Ball& ball, double duration, const Slate& bed) {
    const double speed = -ball.start_velocity.z;
    if (speed > 0 && !bed.is_low_hop(0, speed)) {
        if (ball.loaded_springs == 0) ball.velocity.z = bed.restitution_at(speed) * speed;
        ball.support += ball.velocity.z;
        spells.push_back({ball.id, slate, time + duration / 2, horizontal(ball.position), -unit_z,
                          speed, ball.support / ball.inverse_mass, ball.inverse_mass});
    }
    bed.resist(ball.radius, ball.support, duration, ball.velocity, ball.spin);
}

bool Squeeze::is_over() const {
    return std::all_of(springs.begin(), springs.end(), [&](const Spring& spring) {
        const double reach = steps_ahead * step_ * std::max(closing_speed(spring), 0.0);
        return !spring.is_loaded() && spring.indentation.depth + reach <= 0;
    });
}

double Squeeze::stored_energy(const Spring& spring, const SqueezeSurroundings& around) const {
    const double depth = measure(spring, around).depth - spring.offset;
    return spring.elastic_share * spring_energy(spring.stiffness, depth);
}

void Squeeze::release(Spring& spring, const SqueezeSurroundings& around) {
    lost += stored_energy(spring, around);
    if (spring.is_loaded()) end_spell(spring);
}

double Squeeze::elastic_energy(const SqueezeSurroundings& around) const {
    double energy = 0;
    for (const Spring& spring : springs) energy += stored_energy(spring, around);
    return energy;
}

double Squeeze::kinetic_energy() const {
    double energy = 0;
    for (const Ball& ball : balls) {
        energy += length_squared(ball.velocity) / ball.inverse_mass +
                  length_squared(ball.spin) / ball.inverse_inertia;
    }
    return energy / 2;
}

double Squeeze::earliest_unreported() const {
    double earliest = time;
    for (const Spring& spring : springs) {
        if (spring.is_loaded() && spring.steps < steps_of_lasting_contact)
            earliest = std::min(earliest, spring.spell.start);
    }
    return earliest;
}

void Squeeze::report_open_spells() {
    for (Spring& spring : springs) {
        if (spring.is_loaded() &&
            std::exchange(spring.steps, steps_of_lasting_contact) < steps_of_lasting_contact)
            spells.push_back(spring.spell);
    }
}

void Squeeze::shift_time(double by) {
    time += by;
    for (Spring& spring : springs) spring.spell.start += by;
}

}  // namespace carom
