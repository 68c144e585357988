#pragma once

#include <span>

#include "carom/geometry/triangle_mesh.hpp"

namespace carom {

/// Takes a face as the fan of triangles from its first corner, and cuts it anew unless that covers
/// it just once, as it does a convex face. The face may be concave, have holes that are joined to
/// its rim by a doubled edge, and be somewhat out of plane. Its winding stays. Where it names a
/// place twice in turn, a triangle is left over, and has one point for all its corners.
void fit_fan_to_face(std::span<const Vec3> points, std::span<MeshLinks::Triangle> fan);

}  // namespace carom
