// The part of Packing that decides how finely a heap's time is cut.

#include "carom/engine/step/heap/packing.hpp"

namespace carom::step {
namespace {

/// How fast a settled body moves in its sizes, or turns in longest turns.
double squared_rate_of(const Body& body) {
    const State& state = body.path.from;
    const double spin = body.properties->turn_radius > 0 ? length_squared(state.spin) : 0;
    return std::max(length_squared(state.velocity) / square(body.properties->size),
                    spin / square(tuning::longest_turn));
}

}  // namespace

bool Packing::can_follow(const Body& body, double span) {
    return square(span) * squared_rate_of(body) <= 1;
}

/// The timestep, unless a body could fall too far in that.
double Packing::usual_step() const {
    return std::min(world_.scene->settings.timestep,
                    time_to_cover(tuning::longest_fall * mean_size_, 0, world_.gravity));
}

/// A contact sinks as the square of the substep.
double Packing::asked_substeps() const {
    const double strictness = world_.scene->settings.contact_iterations
                                  ? 1
                                  : std::sqrt(tuning::default_overlap / world_.overlap_tolerance());
    return std::max(1.0, strictness * world_.contact_iterations());
}

void Packing::recall_effort(std::span<const BodyIndex> bodies) {
    effort_ = 1;
    for (const BodyIndex index : bodies) effort_ = std::max(effort_, world_.bodies[index].effort);
    give_ = square(usual_step() / (effort_ * asked_substeps() * tuning::spring_frequency));
}

double Packing::count_sagging(double strain) const {
    return static_cast<double>(std::ranges::count_if(
        findings_, [&](const Finding& finding) { return finding.sag > strain; }));
}

double Packing::few_contacts() const {
    return tuning::few_contacts * static_cast<double>(heap_.contacts.size());
}

/// A heap that starts from rest puts all its weight on its supports at once. Stiffening springs
/// that are already squeezed would add energy, so it begins with those that the weight will need:
/// under n weights a contact sinks by n g / w^2.
double Packing::substeps_to_set_down(double step) const {
    const auto supports =
        static_cast<double>(std::ranges::count_if(findings_, &Finding::is_support));
    if (supports == 0) return 0;
    const double weights =
        tuning::sudden_load * static_cast<double>(heap_.bodies.size()) / supports;
    return step / tuning::spring_frequency *
           std::sqrt(weights * world_.gravity / (world_.overlap_tolerance() * mean_size_));
}

double Packing::adapt_effort(std::span<const BodyIndex> bodies, bool is_repaired, double least) {
    double effort = std::clamp(least, effort_, tuning::most_effort);
    const double few = few_contacts();
    if (!is_repaired || sunk_ > few) {
        effort = std::min(effort * tuning::effort_rise, tuning::most_effort);
    } else if (unsound_ <= few) {
        effort = std::max(effort / tuning::effort_ease, 1.0);
    }
    for (const BodyIndex index : bodies) world_.bodies[index].effort = effort;
    return effort;
}

void Packing::cut_time(std::span<const BodyIndex> bodies, bool is_repaired) {
    double rate_squared = 0;
    for (const BodyIndex index : bodies)
        rate_squared = std::max(rate_squared, squared_rate_of(world_.bodies[index]));
    const Settings& settings = world_.scene->settings;
    const double step = usual_step();
    const double asked = asked_substeps();
    const double stiffening = std::sqrt(std::max(1.0, mass_ratio_ / tuning::bearable_mass_ratio));
    const double cheap = std::min(tuning::cheap_solves / static_cast<double>(contact_count_ + 1),
                                  tuning::most_cheap_substeps);
    const double usual = std::max(asked * stiffening, cheap);
    const double effort = adapt_effort(bodies, is_repaired,
                                       rate_squared == 0 ? substeps_to_set_down(step) / usual : 1);
    longest_substep_ = step / std::max(asked, std::min(effort * usual, tuning::most_substeps));

    const double by_motion =
        std::max(1 / std::sqrt(rate_squared), settings.timestep / tuning::most_heap_intervals);
    longest_interval_ = std::min({step, by_motion, tuning::most_kept_substeps * longest_substep_});

    // A driven thing yields to nothing, so it is followed however fast it is.
    double driven_rate = 0;
    double driven_pace = 0;
    for (const std::uint32_t index : heap_.driven_contacts) {
        const Pair& pair = world_.pairs[heap_.contacts[index].pair];
        const DrivenPath& driver = *world_.driver_of(pair);
        if (!driver.sweeps()) continue;
        const double turn = length(world_.bodies[pair.b].path.from.spin) / tuning::longest_phase;
        driven_rate = std::max({driven_rate, world_.driven_speed(pair) / pair.size, turn});
        driven_pace = std::max(driven_pace, driver.pace / tuning::longest_phase);
    }
    const auto time_of = [&](double rate) {
        return std::max(1 / rate, settings.timestep / tuning::most_intervals);
    };
    longest_substep_ = std::min(longest_substep_, time_of(driven_pace));
    longest_interval_ = std::min(
        {longest_interval_, time_of(driven_rate), tuning::most_kept_substeps * longest_substep_});
}

}  // namespace carom::step
