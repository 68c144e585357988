#pragma once

#include <memory>

#include "carom/geometry/triangle_mesh.hpp"

namespace carom::render {

/// A mesh of about `most` triangles that looks like this one. It is this one if that has no more,
/// or if this build lacks meshoptimizer.
[[nodiscard]] std::shared_ptr<const TriangleMesh> simplified(
    std::shared_ptr<const TriangleMesh> mesh, std::size_t most);

/// The note for a picture in which some mesh is.
inline constexpr const char* simplified_note = "large meshes are drawn with fewer triangles";

}  // namespace carom::render
