#pragma once

#include <vector>

#include "carom/geometry/triangle_mesh.hpp"

/// The steps from triangles as exporters write them to a surface. Each keeps the order of the
/// points and triangles that it leaves, and changes nothing in a mesh that is sound.
namespace carom {

/// Makes equal points one, and drops those of no triangle, and triangles with a repeated corner.
void weld(std::vector<Vec3>& points, std::vector<MeshLinks::Triangle>& triangles);

/// Welds, drops slivers and doubled triangles, and closes seams and T-junctions. A closed surface
/// stays closed.
[[nodiscard]] MeshLinks mend(std::vector<Vec3>& points, std::vector<MeshLinks::Triangle> triangles);

}  // namespace carom
