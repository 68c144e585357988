#include "carom/model/shape_faults.hpp"

#include <array>
#include <charconv>
#include <optional>

#include "carom/geometry/shapes/polygon.hpp"
#include "carom/geometry/triangle_mesh.hpp"

namespace carom {
namespace {

/// To the seven figures of an STL file, which are enough to find the place in an editor.
std::string place_text(Vec3 point, int dimensions) {
    std::string text;
    for (int axis = 0; axis < dimensions; ++axis) {
        std::array<char, 32> digits{};
        const auto end = std::to_chars(digits.begin(), digits.end(), point[axis] + 0.0,
                                       std::chars_format::general, 7);
        text += (axis == 0 ? "[" : ", ") + std::string(digits.data(), end.ptr);
    }
    return text + ']';
}

std::optional<std::string> polygon_fault(const shapes::Polygon& polygon) {
    if (anticlockwise(polygon.points).size() < 3) return "needs at least three different points";
    const std::optional<SelfContact> contact = find_self_contact(polygon.points);
    if (!contact) return std::nullopt;
    return "the outline crosses or touches itself at " + place_text(contact->place, 2) +
           ", where the edges from points[" + std::to_string(contact->first) + "] and points[" +
           std::to_string(contact->second) + "] meet; list the corners in order around it";
}

std::optional<std::string> mesh_fault(const shapes::Mesh& mesh) {
    if (mesh.fault()) return mesh.fault();
    const std::optional<TriangleMesh::Hole>& hole = mesh.surface()->hole();
    if (!hole) return std::nullopt;
    const std::string edge =
        "the edge from " + place_text(hole->from, 3) + " to " + place_text(hole->to, 3);
    const std::string cause =
        hole->triangles == 1 ? "is not closed: it has a hole at " + edge
        : hole->triangles % 2 == 1
            ? "is not closed: " + std::to_string(hole->triangles) + " triangles meet at " + edge
            : "has no inside: its triangles cannot be wound alike at " + edge;
    return "the mesh " + cause + "; mend it, or use it as a wall or a hull";
}

/// Returns the number of triangles.
std::size_t add_faults(const Shape& shape, const std::string& path, std::vector<Problem>& faults) {
    if (const auto* polygon = std::get_if<shapes::Polygon>(&shape)) {
        if (auto fault = polygon_fault(*polygon)) faults.push_back({path + ".points", *fault});
    }
    if (const auto* solid = std::get_if<shapes::MeshSolid>(&shape)) {
        const shapes::Mesh& mesh = solid->mesh;
        const auto fault = mesh_fault(mesh);
        if (!fault) return mesh.triangles().size();
        faults.push_back({path, (mesh.file().empty() ? "" : mesh.file() + ": ") + *fault});
    }
    const auto* compound = std::get_if<shapes::Compound>(&shape);
    if (compound == nullptr) return 0;
    if (compound->parts.empty()) faults.push_back({path + ".parts", "needs at least one part"});
    std::size_t triangles = 0;
    for (std::size_t index = 0; index < compound->parts.size(); ++index) {
        triangles += add_faults(compound->parts[index].shape,
                                path + ".parts[" + std::to_string(index) + "].shape", faults);
    }
    return triangles;
}

}  // namespace

std::vector<Problem> faults_of_solid(const Shape& shape, const std::string& path) {
    std::vector<Problem> faults;
    if (const std::size_t triangles = add_faults(shape, path, faults); triangles > max_triangles) {
        faults.push_back({path, "its meshes have " + std::to_string(triangles) +
                                    " triangles in all, which is past the limit of " +
                                    std::to_string(max_triangles)});
    }
    return faults;
}

}  // namespace carom
