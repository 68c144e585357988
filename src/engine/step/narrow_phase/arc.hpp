#pragma once

#include <vector>

#include "carom/engine/step/narrow_phase/gap.hpp"

/// A ball or a convex shape against an arc, which is b. The arc has three kinds of surface: an
/// inside, which is hollow like a circle wall; an outside, which is part of a cylinder; and ends.
namespace carom::step {

/// From a point to the nearest point of an arc, whose centre is at `offset`.
[[nodiscard]] Vec3 way_to_arc(const Proxy& arc, const Mat3& rotation, Vec3 offset);

/// As `gap_between`, for a shape that is not a ball.
[[nodiscard]] Gap gap_to_arc(const PosedPair& shapes, Vec3 guess, double limit, Care care);

/// Replaces `gaps` with one for each point of a that is within `limit` of the inside or the
/// outside. Points up to `overrun` radians past the ends count. `guess` tells which side a thin
/// shape touches.
void find_gaps_to_curve(const PosedPair& shapes, Vec3 guess, double limit, Care care,
                        double overrun, std::vector<Gap>& gaps);

/// How far in radians a direction from the centre is from leaving the arc; negative past its ends.
/// It is exact only near an end, and infinite for a whole circle.
[[nodiscard]] double way_to_end(const Proxy& arc, const Mat3& rotation, Vec3 direction);

}  // namespace carom::step
