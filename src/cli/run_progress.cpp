#include "carom/cli/run_progress.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

namespace carom::cli {

/// Progress is read at frames, unless they are too few to move the bar or so many that they cost
/// time.
Interests RunProgress::interests() const {
    constexpr double fewest_frames = 100;
    constexpr double most_frames = 1e6;
    const double frames = settings_.duration.value_or(until_rest) /
                          settings_.sample_interval.value_or(settings_.timestep);
    const bool frames_serve =
        frames >= fewest_frames && frames <= most_frames && !settings_.max_collisions;
    return {.frames = frames_serve || settings_.solver == SolverKind::step,
            .impacts = !frames_serve};
}

void RunProgress::show(const Snapshot& state) {
    if (!bar_.due()) return;
    const std::uint64_t collisions = state.tally().collisions;
    const double duration = settings_.duration.value_or(until_rest);

    std::optional<double> fraction;
    if (duration > 0 && duration != until_rest)
        fraction = (state.time() - settings_.start_time) / duration;
    if (const std::uint64_t most = settings_.max_collisions.value_or(0); most > 0) {
        fraction = std::max(fraction.value_or(0), static_cast<double>(collisions) / most);
    }

    std::array<char, 32> time{};
    std::snprintf(time.data(), time.size(), "t = %.5g, ", state.time());
    bar_.show(fraction, time.data() + std::to_string(collisions) + " collisions");
}

}  // namespace carom::cli
