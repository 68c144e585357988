#pragma once

#include <vector>

#include "carom/engine/simulation.hpp"

namespace carom::render {

/// What a picture must know of a run before it can choose when to look at it.
struct Survey {
    double duration = 0;

    /// Just before each impact and action; none if there were too many.
    std::vector<double> before_events;
};

/// Runs the scene once.
[[nodiscard]] Survey survey_run(const Scene& scene, Simulation& simulation,
                                std::size_t most_events);

}  // namespace carom::render
