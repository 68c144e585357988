#pragma once

#include <span>

#include "carom/geometry/triangle_mesh.hpp"
#include "carom/render/drawing.hpp"

/// The lines by which a mesh is drawn. `places` are where its points are on the page.
namespace carom::render {

/// Whether an edge is a line from every side: a border, a junction or a sharp bend.
[[nodiscard]] bool is_crease(const TriangleMesh& mesh, std::uint32_t edge);

/// Whether it is that, or the surface turns out of sight there.
[[nodiscard]] bool is_contour(const TriangleMesh& mesh, std::uint32_t edge,
                              std::span<const Point> places);

/// Whether a triangle shows the side from which its corners run anticlockwise.
[[nodiscard]] bool faces_viewer(const TriangleMesh& mesh, std::uint32_t triangle,
                                std::span<const Point> places);

/// Those that do.
[[nodiscard]] std::vector<std::uint32_t> triangles_facing_viewer(const TriangleMesh& mesh,
                                                                 std::span<const Point> places);

/// Adds loops that fill as these triangles do, which must all face one way. The edges between them
/// are left out, so there are no seams and far fewer points.
void add_boundary(Path& path, const TriangleMesh& mesh, std::span<const std::uint32_t> triangles,
                  std::span<const Point> places);

/// Adds these edges, joined end to start where they can be.
void add_edges(Path& path, const TriangleMesh& mesh, std::span<const std::uint32_t> edges,
               std::span<const Point> places);

}  // namespace carom::render
