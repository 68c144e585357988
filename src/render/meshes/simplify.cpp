#include "carom/render/meshes/simplify.hpp"

#ifdef CAROM_HAS_MESHOPTIMIZER
#include <meshoptimizer.h>
#endif

#include "carom/geometry/bounds.hpp"

namespace carom::render {

#ifdef CAROM_HAS_MESHOPTIMIZER

std::shared_ptr<const TriangleMesh> simplified(std::shared_ptr<const TriangleMesh> mesh,
                                               std::size_t most) {
    constexpr float largest_error = 0.02F;  // of its size: beyond that it is another shape
    if (mesh->triangles().size() <= most) return mesh;

    // The library works in single precision, so it gets a mesh of unit size about the origin.
    const BoundingBox box = box_around(mesh->points());
    std::vector<float> coordinates;
    for (const Vec3 point : mesh->points()) {
        const Vec3 place = (point - center_of(box)) / length(box.max - box.min);
        for (int axis = 0; axis < 3; ++axis) coordinates.push_back(static_cast<float>(place[axis]));
    }
    std::vector<unsigned> all;
    for (const auto& triangle : mesh->triangles())
        all.insert(all.end(), triangle.begin(), triangle.end());
    std::vector<unsigned> kept(all.size());
    kept.resize(meshopt_simplify(kept.data(), all.data(), all.size(), coordinates.data(),
                                 mesh->points().size(), 3 * sizeof(float), 3 * most, largest_error,
                                 0, nullptr));
    if (kept.empty()) return mesh;

    std::vector<Vec3> points;
    std::vector<TriangleMesh::Triangle> triangles;
    for (std::uint32_t i = 0; i < kept.size(); ++i) {
        points.push_back(mesh->points()[kept[i]]);
        if (i % 3 == 0) triangles.push_back({i, i + 1, i + 2});
    }
    return std::make_shared<const TriangleMesh>(std::move(points), std::move(triangles));
}

#else

std::shared_ptr<const TriangleMesh> simplified(std::shared_ptr<const TriangleMesh> mesh,
                                               std::size_t /*most*/) {
    return mesh;
}

#endif

}  // namespace carom::render
