#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "carom/math/vector.hpp"

namespace carom {

/// The convex hull of some points, in an order that depends on nothing but the set of points.
///
/// A solid has a face for each side, coplanar triangles being merged. A flat polygon in 3D has two
/// faces, back to back. In 2D the faces are the edges, in anticlockwise order; a segment has two.
/// A point, and a segment in 3D, have none.
struct Polytope {
    struct Face {
        Vec3 normal;                         ///< outward, of unit length
        double offset = 0;                   ///< dot(normal, p) for the points p of the face
        std::vector<std::uint32_t> corners;  ///< into `vertices`, anticlockwise from outside
    };

    /// In 2D they run anticlockwise, and face i joins vertex i to the next.
    std::vector<Vec3> vertices;
    std::vector<Face> faces;
    int rank = 0;  ///< 0 for a point, 1 a segment, 2 a polygon, 3 a solid
};

/// `points` must be finite and not empty; flat, collinear and repeated ones are fine.
[[nodiscard]] Polytope convex_hull(std::span<const Vec3> points, int dimensions);

}  // namespace carom
