#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "carom/geometry/mesh_shape.hpp"
#include "carom/math/vector.hpp"
#include "carom/model/problem.hpp"

namespace carom {

/// Text STL takes up to 400 bytes for each of `max_triangles`.
inline constexpr std::uint64_t max_mesh_bytes = std::uint64_t{2} << 30;

/// STL has three for each triangle, and a hull may be a cloud without any.
inline constexpr std::size_t max_mesh_vertices = 4 * max_triangles;

struct Mesh {
    using Triangle = std::array<std::uint32_t, 3>;  ///< into `vertices`

    /// At least one, all finite, in the order of the file. STL repeats them for each triangle.
    std::vector<Vec3> vertices;

    /// Wound as in the file. A larger face is cut up, and may be concave.
    std::vector<Triangle> triangles;

    /// The first face that could not be read. It is no error, since a hull needs only the vertices,
    /// but it leaves no triangles.
    std::optional<Problem> bad_face;
};

/// Reads an STL file (text or binary) or an OBJ file, whose kind is told from its `content`. Each
/// coordinate is the double nearest to what is written, which tinyobjloader and Assimp do not give.
/// Throws InputError, naming `file`.
[[nodiscard]] Mesh parse_mesh(std::string content, const std::string& file);

/// The same for the file at `path`.
[[nodiscard]] Mesh read_mesh(const std::string& path);

/// The faces of the file at `path`, with equal points made one. Here a bad face is an error.
[[nodiscard]] shapes::Mesh read_surface(const std::string& path);

}  // namespace carom
