#pragma once

#include <span>

#include "carom/geometry/queries/difference.hpp"

namespace carom {

/// How far two cores overlap along a unit vector: an upper bound on the depth.
struct Overlap {
    double height = infinity;
    Vec3 normal;
};

/// Finds the least overlap by going downhill on the sphere of directions, from the best of `seeds`
/// in each region. It uses up the seeds.
///
/// This finishes what an expanding polytope cannot: where round shapes are nearly concentric or
/// coaxial, the overlap is almost the same in a whole ring of directions, and flat faces would need
/// millions of corners to show which is least.
[[nodiscard]] CoreSeparation descend_from(Difference& difference, std::span<Overlap> seeds);

}  // namespace carom
