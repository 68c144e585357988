#pragma once

#include "carom/geometry/queries/difference.hpp"
#include "carom/geometry/queries/simplex.hpp"

namespace carom {

/// The depth of two cores that meet, by van den Bergen's expanding polytope algorithm (2001).
/// `start` may have any number of points, and holds the origin to within rounding.
[[nodiscard]] CoreSeparation search_depth(Difference& difference, const Simplex& start);

}  // namespace carom
