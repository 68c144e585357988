#pragma once

#include <span>

#include "carom/engine/step/narrow_phase/survey.hpp"

/// The manifold of a concave pair.
namespace carom::step {

/// Sorts a survey's spots into patches that face alike, and keeps the few that stand for each. The
/// deepest comes first. Each old point leaves its force to the nearest new one that faces as it
/// did.
void rebuild_patchwork(Manifold& manifold, const PosedPair& shapes, std::span<const Spot> spots,
                       Care care);

/// As `follow`. A point goes on only to what its Footing holds: the rest is for impacts.
[[nodiscard]] FollowedPoints follow_patchwork(const Manifold& manifold, const PosedPair& later,
                                              double moved);

/// A bit for each point that lies on the inside of an arc, short of its ends.
[[nodiscard]] std::uint32_t points_within_arc(const Manifold& manifold, const PosedPair& shapes);

/// The radians that such a point, carried by a, has yet to go to an end.
[[nodiscard]] double way_along_arc(const ContactPoint& point, const PosedPair& shapes);

}  // namespace carom::step
