#pragma once

#include "carom/geometry/queries/difference.hpp"
#include "carom/geometry/queries/simplex.hpp"

namespace carom {

/// When a search may stop short of the exact distance.
struct EarlyExits {
    double within = 0;         ///< the cores are known to be no farther apart than this
    double beyond = infinity;  ///< or to be farther apart than this
};

/// What a search has learned of the distance between two cores.
struct DistanceBounds {
    enum class Outcome { within, beyond, closed, stalled };

    Outcome outcome;
    double lower;  ///< the gap along `normal`
    double upper;  ///< the distance of the simplex
    Vec3 normal;
};

/// The search of Gilbert, Johnson and Keerthi (1988) for the point of the difference that is
/// nearest to the origin. It looks along `direction` first, and fills the empty `simplex`.
DistanceBounds search_nearest(Difference& difference, Vec3 direction, EarlyExits exits,
                              Simplex& simplex);

}  // namespace carom
