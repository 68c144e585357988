#pragma once

#include <optional>
#include <span>
#include <string>

#include "carom/io/assets/mesh_reader.hpp"

/// Warnings for shapes that change when they are replaced by their convex hull. Each is absent for
/// a convex shape, and otherwise says by how much it changes.
namespace carom {

[[nodiscard]] std::optional<std::string> concave_mesh_warning(const Mesh& mesh);

/// Only for the corners of a simple polygon at one z, in order. Any other points are a cloud, of
/// which nothing but the hull can be meant.
[[nodiscard]] std::optional<std::string> concave_outline_warning(std::span<const Vec3> points);

}  // namespace carom
