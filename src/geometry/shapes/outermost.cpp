#include "carom/geometry/shapes/outermost.hpp"

#include <utility>

namespace carom {

void outermost_points(const Convex& convex, Vec3 center, std::vector<Vec3>& points) {
    if (const Polytope* polytope = convex.polytope()) {
        points = polytope->vertices;
        return;
    }
    // A point is locally outermost when it is the support point of its own direction from the
    // centre. Climbing from the diagonals finds them on every rim, tip and end. Each climb shrinks
    // the error by the shape's radius of curvature over the distance.
    constexpr int most_climbs = 200;
    constexpr double settled = 1e-12;  // of the distance
    const double depth = convex.dimensions() == 3 ? 1 : 0;
    points.clear();
    for (int corner = 0; corner < 1 << convex.dimensions(); ++corner) {
        Vec3 point = convex.core_support(
            {corner & 1 ? 1.0 : -1.0, corner & 2 ? 1.0 : -1.0, corner & 4 ? depth : -depth});
        for (int climb = 0; climb < most_climbs; ++climb) {
            const Vec3 before = std::exchange(point, convex.core_support(point - center));
            if (length(point - before) <= settled * length(point - center)) break;
        }
        points.push_back(point);
    }
}

}  // namespace carom
