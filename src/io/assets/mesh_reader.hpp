#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "carom/math/vector.hpp"

namespace carom {

inline constexpr std::size_t max_mesh_bytes = std::size_t{128} << 20;

/// The vertices of an STL file (text or binary) or an OBJ file, whose kind is told from its
/// `content`. There is at least one, and all are finite. Throws InputError, naming `file`.
[[nodiscard]] std::vector<Vec3> parse_mesh(std::string_view content, const std::string& file);

/// The same for the file at `path`.
[[nodiscard]] std::vector<Vec3> read_mesh(const std::string& path);

}  // namespace carom
