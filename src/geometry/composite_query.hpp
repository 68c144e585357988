#pragma once

#include <optional>

#include "carom/geometry/composite.hpp"
#include "carom/geometry/query.hpp"
#include "carom/geometry/time_of_impact.hpp"

/// The questions of query.hpp and time_of_impact.hpp, for shapes that need not be convex. They are
/// put to the pairs of pieces, convex parts and triangles, that the trees cannot rule out.
namespace carom {

/// The distance is exact. Where the shapes overlap, the depth is the greater of two, and no move
/// that is shorter can part them:
///   - the penetration depth of the deepest pair of pieces;
///   - how far one shape lies within a mesh or polygon of the other, as measured at the corners and
///   middles of
///     its triangles, and for a ball within each part and mesh.
/// `options.trace` sees the search for the pair of pieces that gives the answer.
[[nodiscard]] Separation signed_distance(const Composite& a, const Pose& pose_a, const Composite& b,
                                         const Pose& pose_b, const QueryOptions& options = {});

[[nodiscard]] bool intersects(const Composite& a, const Pose& pose_a, const Composite& b,
                              const Pose& pose_b);

[[nodiscard]] std::optional<FirstTouch> time_of_impact(const Composite& a, const Screw& motion_a,
                                                       const Composite& b, const Screw& motion_b,
                                                       double duration, double gap = 0);

}  // namespace carom
