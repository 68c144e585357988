#pragma once

#include "carom/geometry/mass.hpp"
#include "carom/geometry/shapes/core.hpp"
#include "carom/geometry/triangle_mesh.hpp"

namespace carom {

[[nodiscard]] MassProperties mass_of(const Polytope& polytope, int dimensions);

/// In 2D the spindle has balls for ends, and its map takes the xz plane to the xy plane.
[[nodiscard]] MassProperties mass_of(const cores::Spindle& spindle, int dimensions);

/// The solid within a closed surface whose triangles are wound anticlockwise from outside.
[[nodiscard]] MassProperties mass_of(std::span<const Vec3> points,
                                     std::span<const TriangleMesh::Triangle> triangles);

/// A uniform piece of a solid, in the frame of the whole.
struct Lump {
    MassProperties properties;
    double density = 1;
};

/// The volume is the sum of theirs. If they have no mass at all, each counts as much as another.
[[nodiscard]] MassProperties combined(std::span<const Lump> lumps);

}  // namespace carom
