#include "carom/render/meshes/contours.hpp"

#include <map>

namespace carom::render {
namespace {

/// Of 35 degrees: a round surface of twelve sides or more has no lines, and a chamfer has.
constexpr double crease_cosine = 0.82;

}  // namespace

bool is_crease(const TriangleMesh& mesh, std::uint32_t edge) {
    return mesh.triangles_on_edge(edge) != 2 ||
           dot(mesh.normal(edge / 3), mesh.normal(mesh.next_on_edge(edge) / 3)) < crease_cosine;
}

bool is_contour(const TriangleMesh& mesh, std::uint32_t edge, std::span<const Point> places) {
    return faces_viewer(mesh, edge / 3, places) !=
               faces_viewer(mesh, mesh.next_on_edge(edge) / 3, places) ||
           is_crease(mesh, edge);
}

/// The page's y runs down, which turns the sign of an area.
bool faces_viewer(const TriangleMesh& mesh, std::uint32_t triangle, std::span<const Point> places) {
    const auto [a, b, c] = mesh.triangles()[triangle];
    return cross(places[b] - places[a], places[c] - places[a]) < 0;
}

std::vector<std::uint32_t> triangles_facing_viewer(const TriangleMesh& mesh,
                                                   std::span<const Point> places) {
    std::vector<std::uint32_t> facing;
    for (std::uint32_t triangle = 0; triangle < mesh.triangles().size(); ++triangle) {
        if (faces_viewer(mesh, triangle, places)) facing.push_back(triangle);
    }
    return facing;
}

/// An edge cancels against one that runs the other way. Those that are left enter each point as
/// often as they leave it, so they join into loops.
void add_boundary(Path& path, const TriangleMesh& mesh, std::span<const std::uint32_t> triangles,
                  std::span<const Point> places) {
    std::vector<bool> is_chosen(mesh.triangles().size());
    for (const std::uint32_t triangle : triangles) is_chosen[triangle] = true;
    std::vector<std::uint32_t> edges;
    for (const std::uint32_t triangle : triangles) {
        for (std::uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
            const std::uint32_t other = mesh.next_on_edge(edge);
            const bool cancels = is_chosen[other / 3] && mesh.next_on_edge(other) == edge &&
                                 mesh.edge_start(other) == mesh.edge_end(edge);
            if (!cancels) edges.push_back(edge);
        }
    }
    add_edges(path, mesh, edges, places);
}

void add_edges(Path& path, const TriangleMesh& mesh, std::span<const std::uint32_t> edges,
               std::span<const Point> places) {
    std::multimap<std::uint32_t, std::uint32_t> ends;
    for (const std::uint32_t edge : edges) ends.emplace(mesh.edge_start(edge), mesh.edge_end(edge));
    while (!ends.empty()) {
        std::uint32_t point = ends.begin()->first;
        path.move_to(places[point]);
        for (auto next = ends.begin(); next != ends.end() && next->first == point;
             next = ends.lower_bound(point)) {
            point = next->second;
            path.line_to(places[point]);
            ends.erase(next);
        }
    }
}

}  // namespace carom::render
