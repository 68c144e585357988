#pragma once

#include <optional>

#include "carom/geometry/queries/difference.hpp"

/// The separating-axis theorem for the bounding boxes of two cores: boxes are apart just when there
/// is a gap along the normal of a face, or perpendicular to an edge of each. It is exact for cores
/// that are boxes, segments or points, and several times faster than a search.
namespace carom {

/// Whether the normal of some face has a gap of more than `margin`.
[[nodiscard]] bool has_gap_at_faces(const Difference& difference, double margin);

/// Whether some axis perpendicular to two edges has a gap of more than `margin`.
[[nodiscard]] bool has_gap_at_edges(const Difference& difference, double margin);

/// For two box cores, their separation if they are apart and a corner of one is a closest point.
[[nodiscard]] std::optional<CoreSeparation> separation_at_corner(const Difference& difference);

/// For two box cores, the axis with the widest gap. If they overlap, that is minus the depth; if
/// not, it is a lower bound on the distance.
///
/// The witness is a point of each box, from the corner and face or the two edges that gave the
/// axis. It is a true witness only if it is at -distance * normal, which the caller must check.
[[nodiscard]] CoreSeparation widest_axis(const Difference& difference);

}  // namespace carom
