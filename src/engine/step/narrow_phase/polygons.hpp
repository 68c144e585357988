#pragma once

#include <span>

#include "carom/engine/step/narrow_phase/gap.hpp"
#include "carom/engine/step/narrow_phase/outline.hpp"

/// The convex queries again, for proxies that have `sides`. In 2D they take a few lines and no
/// iteration.
namespace carom::step {

/// From the centre of mass to the corner that is farthest along `direction`.
[[nodiscard]] Vec3 farthest_corner(std::span<const PolygonSide> sides, const Mat3& rotation,
                                   Vec3 direction);

/// Makes `outline` the side that faces `direction` most squarely.
void find_facing_side(std::span<const PolygonSide> sides, const Pose& pose, Vec3 direction,
                      Outline& outline);

/// The exact gap, or depth of overlap, with b moved by `move`.
[[nodiscard]] Gap gap_of_polygons(const PosedPair& shapes, Vec3 move);

}  // namespace carom::step
