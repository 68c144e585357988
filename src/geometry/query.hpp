#pragma once

#include <functional>
#include <span>

#include "carom/geometry/convex.hpp"
#include "carom/math/constants.hpp"

/// Questions about two placed convex shapes of the same dimensions. Each takes a bounded number of
/// iterations, and all may be asked from many threads at once. None allocates, once a thread's
/// workspace for depths has grown to fit.
namespace carom {

/// How two shapes lie: point_b = point_a + distance * normal.
struct Separation {
    double distance = 0;  ///< negative: minus the length of the shortest move that parts them
    Vec3 normal;          ///< of unit length, from a to b
    Vec3 point_a;
    Vec3 point_b;
    int iterations = 0;     ///< of GJK and EPA together; 0 for a closed form
    bool converged = true;  ///< if not, the shapes are still `distance` apart along `normal`
};

/// One iteration of a search, shown to `QueryOptions::trace`.
struct TraceStep {
    bool expanding = false;      ///< a face of the depth search (EPA), not a simplex of GJK
    std::span<const Vec3> on_a;  ///< the simplex is on_a[i] - on_b[i]; both are points of cores
    std::span<const Vec3> on_b;
};

struct QueryOptions {
    /// A warm start: the pair's last normal, or zero. It changes the time taken, and the answer
    /// only within the tolerance or between equally good ones.
    Vec3 guess;

    /// Stop once the shapes are known to be farther apart than this. The distance is then a lower
    /// bound above `limit`, the gap along the normal, and the points mean nothing.
    double limit = infinity;

    /// The error allowed in the distance of curved shapes, relative to the smaller one's size.
    double tolerance = 1e-10;

    /// Sees each iteration. To have some to show, a traced query searches even where there is a
    /// closed form, unless both shapes are spheres.
    const std::function<void(const TraceStep&)>* trace = nullptr;
};

/// Whether the shapes share a point, to within rounding. It stops at the first proof either way.
/// `iterations`, if given, receives their number.
[[nodiscard]] bool intersects(const Convex& a, const Pose& pose_a, const Convex& b,
                              const Pose& pose_b, int* iterations = nullptr);

/// The distance and closest points. Where the shapes meet it is 0 and the rest means nothing.
[[nodiscard]] Separation distance(const Convex& a, const Pose& pose_a, const Convex& b,
                                  const Pose& pose_b, const QueryOptions& options = {});

/// The distance if the shapes are apart, and minus the penetration depth if they overlap.
[[nodiscard]] Separation signed_distance(const Convex& a, const Pose& pose_a, const Convex& b,
                                         const Pose& pose_b, const QueryOptions& options = {});

}  // namespace carom
