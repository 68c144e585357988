#include "carom/impact/squeeze.hpp"

#include <algorithm>

#include "carom/math/constants.hpp"
#include "carom/math/portable.hpp"

namespace carom {
namespace {

/// The step, in radians of the fastest spring at its deepest; a contact lasts about four.
///
/// A lone pair takes the longest. Where several contacts hand a pulse on, errors of timing grow on
/// the way. With friction each of them also sticks or reverses at some time within a step.
constexpr double lone_radians = 1.0 / 7;
constexpr double smooth_radians = 1.0 / 10;
constexpr double rough_radians = 1.0 / 18;

/// Friction's error goes with the forces, so the step lengthens once the speeds have fallen to this
/// share of their highest.
constexpr double dying_share = 1.0 / 4;

/// The step is kept while it is within these factors of the best.
constexpr double longest_kept_step = 1.15;
constexpr double shortest_kept_step = 0.6;

/// A pair is about to touch if it will within this many steps.
constexpr double steps_ahead = 3;

constexpr double fifth_power(double x) { return square(square(x)) * x; }

}  // namespace

void Squeeze::clear() {
    balls.clear();
    springs.clear();
    spells.clear();
    lost = step_ = top_speed_ = fastest_so_far_ = 0;
}

/// At depth d a spring has the frequency w, with w^2 = 1.5 k sqrt(d) times the mobility, and an
/// energy E takes it to d^2.5 = 2.5 E / k.
void Squeeze::add_spring(const Spring& given, const SqueezeSurroundings& around,
                         bool is_preloaded) {
    Spring& spring = springs.emplace_back(given);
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
}

Vec3 Squeeze::relative_velocity(const Spring& spring) const {
    return balls[spring.a].velocity - (spring.b == immovable ? Vec3{} : balls[spring.b].velocity);
}

double Squeeze::closing_speed(const Spring& spring) const {
    return dot(relative_velocity(spring), spring.indentation.normal);
}

double Squeeze::choose_step(double least_speed) {
    double fastest = 0;  // w^10, which goes as the square of a speed
    bool is_rough = false;
    for (const Spring& spring : springs) {
        const double depth = spring.indentation.depth;
        const double closing = closing_speed(spring);
        const double speed = std::max(depth > 0 ? std::abs(closing) : closing, least_speed);
        const double energy =
            spring_energy(spring.stiffness, depth) + square(speed) / (2 * spring.mobility);
        fastest = std::max(fastest, spring.frequency_factor * energy);
        top_speed_ = std::max(top_speed_, speed);
        is_rough = is_rough || spring.material.friction.acts();
    }
    fastest_so_far_ = std::max(fastest_so_far_, fastest);
    double radians = springs.size() == 1 ? lone_radians : smooth_radians;
    if (is_rough && springs.size() > 1) {
        const double longer = dying_share * std::sqrt(fastest_so_far_ / fastest);
        radians = std::clamp(longer * rough_radians, rough_radians, lone_radians);
    }
    const double excess = fastest * square(fifth_power(step_ / radians));  // over the best, ^10
    if (excess > square(fifth_power(longest_kept_step)) ||
        excess < square(fifth_power(shortest_kept_step))) {
        step_ = radians * portable::pow(fastest, -0.1);
    }
    return step_;
}

void Squeeze::end_spell(Spring& spring) {
    if (spring.steps < steps_of_lasting_contact) spells.push_back(spring.spell);
    spring.steps = 0;
    spring.impulse = {};
    spring.friction = {};
}

void Squeeze::measure_open_springs(const SqueezeSurroundings& around) {
    for (Spring& spring : springs) {
        if (spring.is_loaded()) continue;
        spring.indentation = measure(spring, around);
        spring.indentation.depth -= spring.offset;
    }
}

bool Squeeze::is_over(const SqueezeSurroundings& around) const {
    return std::ranges::none_of(springs, &Spring::is_loaded) &&
           std::ranges::all_of(springs, [&](const Spring& spring) {
               const auto [normal, depth] = measure(spring, around);
               const double closing = std::max(dot(relative_velocity(spring), normal), 0.0);
               return depth - spring.offset + steps_ahead * step_ * closing <= 0;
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
