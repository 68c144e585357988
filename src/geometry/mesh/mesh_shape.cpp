#include "carom/geometry/mesh_shape.hpp"

#include <mutex>
#include <utility>

#include "carom/geometry/triangle_mesh.hpp"

namespace carom::shapes {
namespace {

/// As for every number of a scenario.
constexpr double largest_mesh_coordinate = 1e30;

std::optional<std::string> fault_in_lists(const Mesh& mesh) {
    const std::vector<Vec3>& points = mesh.points();
    const std::vector<Mesh::Triangle>& triangles = mesh.triangles();
    if (points.empty() || triangles.empty()) return "a mesh needs a file, or points and triangles";
    if (triangles.size() > max_triangles) {
        return "the mesh has " + std::to_string(triangles.size()) +
               " triangles, which is past the limit of " + std::to_string(max_triangles);
    }
    for (const Vec3& point : points) {
        if (!is_finite(point) || largest_magnitude(point) > largest_mesh_coordinate) {
            return "the mesh has a coordinate past the limit of 1e30";
        }
    }
    for (std::size_t index = 0; index < triangles.size(); ++index) {
        for (const std::uint32_t corner : triangles[index]) {
            if (corner < points.size()) continue;
            return "triangles[" + std::to_string(index) + "] names point " +
                   std::to_string(corner) + ", but the points count from 0 to " +
                   std::to_string(points.size() - 1);
        }
    }
    return std::nullopt;
}

}  // namespace

struct Mesh::State {
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;
    std::string file;

    std::once_flag is_built;
    std::optional<std::string> fault;
    std::shared_ptr<const TriangleMesh> surface;
};

Mesh::Mesh() : state_(std::make_shared<State>()) {}

Mesh::Mesh(std::vector<Vec3> points, std::vector<Triangle> triangles, std::string file) : Mesh() {
    state_->points = std::move(points);
    state_->triangles = std::move(triangles);
    state_->file = std::move(file);
}

Mesh::Mesh(const TriangleMesh& surface) : Mesh(surface.points(), surface.triangles()) {}

const std::vector<Vec3>& Mesh::points() const { return state_->points; }
const std::vector<Mesh::Triangle>& Mesh::triangles() const { return state_->triangles; }
const std::string& Mesh::file() const { return state_->file; }
const std::optional<std::string>& Mesh::fault() const { return built().fault; }
const std::shared_ptr<const TriangleMesh>& Mesh::surface() const { return built().surface; }

const Mesh::State& Mesh::built() const {
    std::call_once(state_->is_built, [&] {
        state_->fault = fault_in_lists(*this);
        if (state_->fault) return;
        auto surface = std::make_shared<const TriangleMesh>(points(), triangles());
        if (surface->triangles().empty()) {
            state_->fault = "no triangle of the mesh has any area";
        } else {
            state_->surface = std::move(surface);
        }
    });
    return *state_;
}

}  // namespace carom::shapes
