#include "carom/geometry/queries/gjk.hpp"

namespace carom {

namespace {

/// On a curved shape each iteration gains about a bit; this leaves room for several times 53.
constexpr int most_gjk_iterations = 256;

/// Good steps may improve neither bound visibly, since distance is flat near its minimum: a sliver
/// can halve its way along a huge rim for a dozen. This many in a row mean that rounding has the
/// search going in circles.
constexpr int most_idle_iterations = 32;

}  // namespace

[[gnu::flatten, gnu::noinline]] DistanceBounds search_nearest(Difference& difference,
                                                              Vec3 direction, EarlyExits exits,
                                                              Simplex& simplex) {
    using Outcome = DistanceBounds::Outcome;
    const double within = exits.within + difference.noise();
    if (!(length_squared(direction) > 0)) direction = unit_x;
    double inverse_length = 1 / length(direction);
    double upper = infinity;
    double least_upper = infinity;
    double lower = -infinity;
    Vec3 normal;
    const auto points = [&] { return simplex.points(); };

    for (int iteration = 0, idle = 0; iteration < most_gjk_iterations; ++iteration) {
        const DifferencePoint point = difference.support(direction);
        const double gap = -dot(direction, point.at) * inverse_length;
        const bool is_beyond = gap > exits.beyond;
        if (is_beyond || upper - gap <= difference.tolerance()) {
            difference.end_iteration(false, points);
            return {is_beyond ? Outcome::beyond : Outcome::closed, gap, upper,
                    inverse_length * direction};
        }
        idle = (gap > lower || upper < least_upper) ? 0 : idle + 1;
        least_upper = std::min(least_upper, upper);
        if (gap > lower) {
            lower = gap;
            normal = inverse_length * direction;
        }
        if (idle == most_idle_iterations) break;

        direction = simplex.add(point);
        difference.end_iteration(false, points);
        const double squared = length_squared(direction);
        if (squared == 0) return {Outcome::within, lower, 0, normal};
        inverse_length = 1 / std::sqrt(squared);
        upper = -dot(direction, point.at) * inverse_length;
        if (upper <= within) return {Outcome::within, lower, upper, normal};
    }
    return {Outcome::stalled, lower, upper, normal};
}

}  // namespace carom
