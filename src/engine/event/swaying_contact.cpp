#include "carom/engine/event/swaying_contact.hpp"

#include "carom/math/polynomial.hpp"
#include "carom/math/portable.hpp"

namespace carom::event {

/// With a jerk of at most J, it strays by J t^3 / 6.
double time_on_parabola(const SwayingPath& path, double depth) {
    double jerk = 0;
    for (const Sway& sway : path.sways) {
        if (sway.acts()) jerk += sway.rhythm->angular_frequency() * sway.top_acceleration();
    }
    return portable::cbrt(6 * depth / jerk);
}

/// Two lower bounds on the gap hold, and the longer time counts. From afar: the steady path, less
/// all that the sways could add. From near by: the fitting parabola, less J t^3 / 6, which within a
/// window w is at most (J w / 6) t^2.
double safe_time(const SwayingPath& path, double time, const BallPath& then,
                 const NearestPoint& nearest, double window) {
    // What a vector can do to the gap. If the obstacle is not convex, that is its whole length.
    const auto towards = [&](Vec3 vector) {
        return nearest.is_convex ? dot(vector, nearest.normal) : length(vector);
    };
    const auto fall = [&](double gap, const BallPath& along, double bend, double horizon) {
        if (gap <= 0) return 0.0;
        const std::array gaps{gap, -towards(along.velocity),
                              -towards(along.acceleration) / 2 - bend};
        return std::min(first_fall(gaps, horizon, 0), horizon);
    };

    const BallPath steady = path.steady.after(time);
    double steady_gap = nearest.gap - towards(steady.position - then.position);
    double jerk = 0;
    for (const Sway& sway : path.sways) {
        if (!sway.acts()) continue;
        const double swing = std::abs(towards(sway.amplitude));
        const double rate = sway.rhythm->angular_frequency();
        steady_gap -= swing;
        jerk += swing * rate * square(rate);
        window = std::min(window, 2 / rate);  // past that, the bound is worse than the amplitude
    }
    return std::max(fall(steady_gap, steady, 0, infinity),
                    fall(nearest.gap, then, jerk * window / 6, window));
}

}  // namespace carom::event
