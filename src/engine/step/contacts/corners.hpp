#pragma once

#include <optional>

#include "carom/engine/step/world/world.hpp"

/// Where corner touches corner, or edge lies along edge, a whole fan of planes separates two
/// shapes, and they may pass along any one of them. No single normal stands for such a contact: it
/// would deflect a cube that only slides past another, or join the diagonal neighbours in a stack.
///
/// All these functions take a settled pair.
namespace carom::step {

/// The pair must have its contact points. One in lasting contact keeps its normal, and never does.
[[nodiscard]] bool touches_by_corners(const World& world, const Pair& pair);

/// Whether the pair touches by corners, and neither is headed into the other shape. Either way,
/// corners that are closing take the normal that suits their motion.
bool passes_by_corners(const World& world, Pair& pair);

/// A body that slides from one surface onto another, flush with it, meets the edge of the second
/// head on. The normal of the surface that it slides on then separates the two just as well, and is
/// the right one. Of several such surfaces, it follows the one that bears the most.
///
/// Returns that normal, if the step between the two surfaces is from `lowest` to `highest`, and the
/// cosine between the support's normal and the pair's is at most `widest_cosine`.
[[nodiscard]] std::optional<Vec3> support_normal(const World& world, const Pair& pair,
                                                 double lowest, double highest,
                                                 double widest_cosine);

}  // namespace carom::step
