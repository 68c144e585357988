#pragma once

#include <array>
#include <vector>

#include "carom/geometry/triangle_mesh.hpp"

namespace carom {

/// 1 if the ray from `point` along +x leaves through the front of the triangle, -1 if it enters
/// there, and 0 if it misses. Over a closed surface these add up to its winding number about the
/// point, even if the ray passes through edges and corners.
[[nodiscard]] int ray_crossing(const std::array<Vec3, 3>& corners, Vec3 point);

/// A box that holds that ray.
constexpr BoundingBox ray_box(Vec3 point) { return {point, {infinity, point.y, point.z}}; }

/// Which triangles must be turned over so that neighbours agree, closed shells face outward and
/// cavities inward. An open sheet goes the way of most of its triangles.
[[nodiscard]] std::vector<bool> wrongly_wound(const TriangleMesh& mesh);

}  // namespace carom
