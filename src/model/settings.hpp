#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "carom/math/constants.hpp"

namespace carom {

enum class SolverKind : std::uint8_t { automatic, event, step };
enum class ImpactLaw : std::uint8_t { simultaneous, sequential, hertz };

/// What to do about deep overlaps at the start. A final state that has some asks to `keep` them.
enum class OverlapPolicy : std::uint8_t { error, separate, keep };

// The words of a scenario. Past the last value they are empty, which is how the schema lists them.

constexpr std::string_view name_of(SolverKind solver) {
    switch (solver) {
        case SolverKind::automatic: return "auto";
        case SolverKind::event: return "event";
        case SolverKind::step: return "step";
    }
    return {};
}

constexpr std::string_view name_of(ImpactLaw law) {
    switch (law) {
        case ImpactLaw::simultaneous: return "simultaneous";
        case ImpactLaw::sequential: return "sequential";
        case ImpactLaw::hertz: return "hertz";
    }
    return {};
}

/// The duration of a run that ends when nothing moves.
inline constexpr double until_rest = infinity;

/// The `simulation` block of a scenario; docs/scenarios.md describes each key. In a Scene the
/// solver is chosen, and `sample_interval` and `duration` are always present.
struct Settings {
    SolverKind solver = SolverKind::automatic;
    ImpactLaw impact = ImpactLaw::simultaneous;
    double timestep = 0.01;
    bool continuous = true;
    std::optional<double> sample_interval;
    std::optional<double> duration;
    double start_time = 0;
    std::optional<std::uint32_t> max_iterations;  ///< absent: 1000, or 10 per contact if more
    std::optional<std::uint32_t> contact_iterations;
    double rest_speed = 0;
    std::optional<std::uint64_t> max_collisions;
    double contact_tolerance = 1e-9;
    OverlapPolicy overlaps = OverlapPolicy::error;
    std::uint64_t seed = 1;
    bool sleep = true;
    std::optional<double> overlap_tolerance;  ///< a share of the size; absent: the solver's own

    /// Whether `impact` was asked for, even if it is `simultaneous`: a `full` table has another
    /// default.
    bool impact_is_given = false;
};

}  // namespace carom
