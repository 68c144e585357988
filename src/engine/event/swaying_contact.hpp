#pragma once

#include "carom/engine/event/contact_time.hpp"
#include "carom/engine/event/sway.hpp"

/// Times of impact on a path that sways. No formula gives them, so they are found by conservative
/// advancement: long steps in which contact is impossible, and at the end one so brief that the
/// path is a parabola.
namespace carom::event {

struct Forecast {
    double time = infinity;
    bool is_contact = true;  ///< if not, the search got only this far, and must go on from there
};

/// The nearest point of an obstacle.
struct NearestPoint {
    Vec3 normal;  ///< towards it
    double gap = 0;
    bool is_convex = true;  ///< all of the obstacle lies behind the tangent plane there
};

/// How long the path stays within `depth` of the parabola that fits it at any instant.
[[nodiscard]] double time_on_parabola(const SwayingPath& path, double depth);

/// How long after `time`, when it is at `then`, the path certainly leaves the gap open. The answer
/// is sharp if it is well within `window`.
[[nodiscard]] double safe_time(const SwayingPath& path, double time, const BallPath& then,
                               const NearestPoint& nearest, double window);

/// `find_nearest(position)` measures the obstacle, and `time_to_reach(parabola, horizon)` is its
/// time of impact for a path that does not sway.
template <class FindNearest, class TimeToReach>
[[nodiscard]] Forecast find_contact(const SwayingPath& path, const Tolerances& tolerances,
                                    double horizon, const FindNearest& find_nearest,
                                    const TimeToReach& time_to_reach) {
    // A hit takes about five. Only a ball that is grazed in every cycle takes them all.
    constexpr int most_advances = 64;
    constexpr double window_growth = 4;

    if (path.is_steady()) return {time_to_reach(path.steady, horizon)};
    const double instant = time_on_parabola(path, tolerances.slop);
    double time = 0;
    double step = infinity;
    for (int advance = 0; advance < most_advances; ++advance) {
        const BallPath then = path.after(time);
        NearestPoint nearest = find_nearest(then.position);
        const bool touches = nearest.gap <= tolerances.touching;
        const bool is_close = touches || step <= instant;
        if (is_close) {
            const double wait = time_to_reach(then, std::min(instant, horizon - time));
            if (wait < infinity) return {time + wait};
        }
        if (touches) nearest.gap = std::max(nearest.gap, 0.0) + tolerances.slop;
        const double window = std::min(window_growth * std::max(step, instant), horizon - time);
        step = std::max(safe_time(path, time, then, nearest, window), is_close ? instant : 0);
        if (step >= horizon - time) return {};
        time += step;
    }
    return {time, false};
}

}  // namespace carom::event
