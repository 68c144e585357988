#include "carom/math/polynomial.hpp"

#include <algorithm>
#include <cmath>

#include "carom/math/constants.hpp"

// Closed forms for quartics fail on ordinary input, where the leading terms all but vanish. Instead
// the inflection points cut time into stretches on which f bends one way. There Newton's method,
// started from the proper end, approaches the root from one side and can neither miss nor
// overshoot.
namespace carom {
namespace {

/// Newton's method gains at least a quarter of the way each step, so this spans 25 decades.
constexpr int most_newton_steps = 200;

struct Quartic {
    const std::array<double, 5>& c;

    [[nodiscard]] double value(double t) const {
        return c[0] + t * (c[1] + t * (c[2] + t * (c[3] + t * c[4])));
    }
    [[nodiscard]] double slope(double t) const {
        return c[1] + t * (2 * c[2] + t * (3 * c[3] + t * (4 * c[4])));
    }
    [[nodiscard]] double second_derivative(double t) const {
        return 2 * c[2] + t * (6 * c[3] + t * (12 * c[4]));
    }
};

/// Where f is convex it lies above its tangents, so steps from the left stay short of the root.
double fall_while_convex(const Quartic& f, double t, double end, double graze) {
    for (int step = 0; step < most_newton_steps; ++step) {
        const double value = f.value(t);
        const double slope = f.slope(t);
        if (slope >= 0) return infinity;
        const double next = t - value / slope;
        if (next <= t) {
            // The parabola that fits here turns at value - slope^2 / (2 f'').
            const bool grazes = square(slope) < 2 * f.second_derivative(t) * (value + graze);
            return grazes ? infinity : t;
        }
        if (next > end) return infinity;
        t = next;
    }
    return t;
}

/// The top of a concave stretch that rises at `low` and falls at `high`, by bisection.
double summit(const Quartic& f, double low, double high) {
    for (int step = 0; step < most_newton_steps; ++step) {
        const double middle = (low + high) / 2;
        if (middle <= low || middle >= high) break;
        (f.slope(middle) < 0 ? high : low) = middle;
    }
    return high;
}

/// Where f bends downwards it lies below its tangents, so steps from the right stay past the root.
double fall_while_concave(const Quartic& f, double start, double end) {
    if (f.value(start) <= 0 && f.slope(start) <= 0) return start;
    if (end == infinity) {
        // Beyond Cauchy's bound lie no roots; halving finds a nearer time that is past them.
        const auto& c = f.c;
        end = 2 * (start + 1 +
                   std::max({std::abs(c[0]), std::abs(c[1]), std::abs(c[2]), std::abs(c[3])}) /
                       std::abs(c[4]));
        end = std::min(end, std::numeric_limits<double>::max());
        while (end / 2 > start && f.value(end / 2) < 0 && f.slope(end / 2) < 0) end /= 2;
    }
    if (f.value(end) > 0 || f.slope(end) >= 0) return infinity;

    double t = end;
    for (int step = 0; step < most_newton_steps; ++step) {
        const double next = t - f.value(t) / f.slope(t);
        if (next >= t) break;
        if (next < start || f.slope(next) >= 0) return summit(f, start, t);  // f stays below zero
        t = next;
    }
    return t;
}

}  // namespace

double first_fall(const std::array<double, 3>& c, double horizon, double graze) {
    if (c[0] + horizon * (std::min(c[1], 0.0) + horizon * std::min(c[2], 0.0)) > 0) return infinity;
    const double discriminant = square(c[1]) - 4 * c[0] * c[2];
    double time = infinity;
    if (c[1] < 0) {
        // The lowest value is -discriminant / (4 c2). This form of the root adds two positive
        // terms.
        if (c[2] > 0 && discriminant <= 4 * c[2] * graze) return infinity;
        time = c[0] <= 0 ? 0 : 2 * c[0] / (std::sqrt(discriminant) - c[1]);
    } else if (c[2] < 0) {
        time = (c[1] + std::sqrt(std::max(0.0, discriminant))) / (-2 * c[2]);
    }
    return time <= horizon ? time : infinity;
}

double first_fall(const std::array<double, 5>& c, double horizon, double graze) {
    // f'' / 2 = 6 c4 t^2 + 3 c3 t + c2. It has the sign of c4 except between its roots.
    std::array<double, 3> ends{0, 0, horizon};
    if (const double discriminant = 9 * square(c[3]) - 24 * c[4] * c[2]; discriminant > 0) {
        const double q = -(3 * c[3] + std::copysign(std::sqrt(discriminant), c[3])) / 2;
        ends[0] = std::clamp(std::min(q / (6 * c[4]), c[2] / q), 0.0, horizon);
        ends[1] = std::clamp(std::max(q / (6 * c[4]), c[2] / q), 0.0, horizon);
    }

    const Quartic f{c};
    double start = 0;
    bool convex = c[4] > 0;
    for (const double end : ends) {
        if (end > start) {
            const double time = convex ? fall_while_convex(f, start, end, graze)
                                       : fall_while_concave(f, start, end);
            if (time < infinity) return time;
        }
        start = end;
        convex = !convex;
    }
    return infinity;
}

}  // namespace carom
