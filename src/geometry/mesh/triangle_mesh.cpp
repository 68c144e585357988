#include "carom/geometry/triangle_mesh.hpp"

#include <utility>

#include "carom/geometry/mesh/mending.hpp"
#include "carom/geometry/mesh/winding.hpp"
#include "carom/geometry/shapes/moments.hpp"
#include "carom/geometry/shapes/triangle.hpp"

namespace carom {
namespace {

BoxTree tree_of_triangles(const TriangleMesh& mesh) {
    std::vector<BoundingBox> boxes(mesh.triangles().size());
    for (std::uint32_t at = 0; at < boxes.size(); ++at) boxes[at] = box_around(mesh.corners(at));
    return BoxTree(boxes);
}

/// Of the edges that are not run along as often one way as the other, the first at which the
/// fewest triangles meet: a border shows the fault better than a fin does.
std::optional<TriangleMesh::Hole> find_hole(const TriangleMesh& mesh) {
    std::optional<TriangleMesh::Hole> hole;
    for (std::uint32_t last = 0; last < mesh.edge_count(); ++last) {
        if (!mesh.is_last_on_edge(last)) continue;
        std::uint32_t count = 1;
        std::uint32_t along = 1;
        for (std::uint32_t edge = mesh.next_on_edge(last); edge != last;
             edge = mesh.next_on_edge(edge)) {
            ++count;
            along += mesh.edge_start(edge) == mesh.edge_start(last) ? 1 : 0;
        }
        if (2 * along == count || (hole && hole->triangles <= count)) continue;
        hole = {mesh.points()[mesh.edge_start(last)], mesh.points()[mesh.edge_end(last)], count};
    }
    return hole;
}

/// Its own links, or new ones in which the triangles with `is_turned(number)` are turned over.
template <class IsTurned>
MeshLinks turned_links(const TriangleMesh& mesh, IsTurned is_turned) {
    std::vector<MeshLinks::Triangle> triangles = mesh.triangles();
    for (std::size_t at = 0; at < triangles.size(); ++at) {
        if (is_turned(at)) std::swap(triangles[at][1], triangles[at][2]);
    }
    if (triangles == mesh.triangles()) return static_cast<const MeshLinks&>(mesh);
    return {mesh.points().size(), std::move(triangles)};
}

}  // namespace

TriangleMesh::TriangleMesh(std::vector<Vec3> points, std::vector<Triangle> triangles)
    : MeshLinks(mend(points, std::move(triangles))),
      points_(std::move(points)),
      tree_(tree_of_triangles(*this)) {
    const std::vector<bool> is_wrong = wrongly_wound(*this);
    MeshLinks::operator=(turned_links(*this, [&](std::size_t at) { return is_wrong[at]; }));
    hole_ = find_hole(*this);
}

TriangleMesh TriangleMesh::mapped(const Mat3& map, Vec3 shift) const {
    TriangleMesh image;
    const bool mirrors = determinant(map) < 0;
    static_cast<MeshLinks&>(image) = turned_links(*this, [&](std::size_t) { return mirrors; });
    image.points_ = points_;
    for (Vec3& point : image.points_) point = map * point + shift;
    image.tree_ = tree_of_triangles(image);
    if (hole_) image.hole_ = {map * hole_->from + shift, map * hole_->to + shift, hole_->triangles};
    return image;
}

Vec3 TriangleMesh::normal(std::uint32_t triangle) const { return unit_normal(corners(triangle)); }

bool TriangleMesh::encloses(Vec3 point) const {
    if (!contains(tree_.bounds(), {point, point})) return false;
    int winding = 0;
    tree_.for_each_in(ray_box(point), [&](std::uint32_t triangle) {
        winding += ray_crossing(corners(triangle), point);
    });
    return winding > 0;
}

MassProperties TriangleMesh::mass_properties() const { return mass_of(points_, triangles()); }

Vec3 TriangleMesh::support(Vec3 direction) const {
    Vec3 best = points_[0];
    tree_.nearest_first(
        [&](const BoundingBox& box) { return -dot(direction, corner_towards(box, direction)); },
        [&](std::uint32_t triangle) {
            for (const Vec3& corner : corners(triangle)) {
                if (dot(direction, corner) > dot(direction, best)) best = corner;
            }
            // A box that only ties is passed over, or a flat side would be searched in full.
            return std::nextafter(-dot(direction, best), -infinity);
        });
    return best;
}

Vec3 TriangleMesh::nearest_point(Vec3 point) const {
    Vec3 best = points_[0];
    tree_.nearest_first([&](const BoundingBox& box) { return gap_between(box, point); },
                        [&](std::uint32_t triangle) {
                            const Vec3 found = nearest_on_triangle(corners(triangle), point);
                            if (length(found - point) < length(best - point)) best = found;
                            return length(best - point);
                        });
    return best;
}

std::shared_ptr<const TriangleMesh> scaled(std::shared_ptr<const TriangleMesh> mesh, Vec3 scale) {
    if (scale == Vec3{1, 1, 1}) return mesh;
    return std::make_shared<const TriangleMesh>(mesh->mapped(diagonal(scale)));
}

}  // namespace carom
