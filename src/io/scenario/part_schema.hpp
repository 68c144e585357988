#pragma once

#include "carom/geometry/shape.hpp"
#include "carom/io/scenario/object_schema.hpp"

namespace carom::schema {

/// A Shape does not keep how many numbers its vectors had, so the reading does. A count of 0 suits
/// both 2D and 3D.
void note_shape_dimensions(const Input& input, int count);

/// A point of a shape, whose dimensions are noted.
[[nodiscard]] SchemaOf<Vec3> corner();

/// A part of a compound.
[[nodiscard]] SchemaOf<shapes::Part> part();

/// Those of a mesh, and those that place it as a part is placed.
[[nodiscard]] Keys<shapes::MeshSolid> mesh_solid_keys();

}  // namespace carom::schema
