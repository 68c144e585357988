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

constexpr std::string_view name_of(SolverKind solver) {
    return solver == SolverKind::event ? "event" : solver == SolverKind::step ? "step" : "auto";
}

constexpr std::string_view name_of(ImpactLaw law) {
    return law == ImpactLaw::simultaneous ? "simultaneous"
           : law == ImpactLaw::sequential ? "sequential"
                                          : "hertz";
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
};

}  // namespace carom
