#pragma once

#include <vector>

#include "carom/geometry/convex.hpp"

namespace carom {

/// Replaces `points` with some of the shape's core, among them all that are locally farthest from
/// `center`: where it would touch a sphere around it. They may repeat.
void outermost_points(const Convex& convex, Vec3 center, std::vector<Vec3>& points);

}  // namespace carom
