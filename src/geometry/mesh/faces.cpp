#include "carom/geometry/mesh/faces.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "carom/geometry/shapes/polygon.hpp"

namespace carom {
namespace {

/// Drops the coordinate along which `normal` is largest, which rounds nothing. What runs
/// anticlockwise about `normal` then does so about z.
Vec3 seen_along(Vec3 normal, Vec3 point) {
    const double largest = largest_magnitude(normal);
    const int axis = std::abs(normal.x) == largest ? 0 : std::abs(normal.y) == largest ? 1 : 2;
    const double across = point[(axis + 1) % 3];
    return {normal[axis] > 0 ? across : -across, point[(axis + 2) % 3]};
}

}  // namespace

void fit_fan_to_face(std::span<const Vec3> points, std::span<MeshLinks::Triangle> fan) {
    const auto twice_area = [&](const MeshLinks::Triangle& triangle) {
        const auto [a, b, c] = triangle;
        return cross(points[b] - points[a], points[c] - points[a]);
    };
    Vec3 normal;
    for (const MeshLinks::Triangle& triangle : fan) normal += twice_area(triangle);
    const auto faces_front = [&](const auto& each) { return dot(twice_area(each), normal) > 0; };
    if (normal == Vec3{} || !is_finite(normal) || std::ranges::all_of(fan, faces_front)) return;

    std::vector<std::uint32_t> corners{fan[0][0], fan[0][1]};
    for (const MeshLinks::Triangle& triangle : fan) corners.push_back(triangle[2]);
    const auto coincide = [&](std::uint32_t a, std::uint32_t b) { return points[a] == points[b]; };
    corners.erase(std::unique(corners.begin(), corners.end(), coincide), corners.end());
    if (coincide(corners.front(), corners.back())) corners.pop_back();

    std::vector<Vec3> outline;
    outline.reserve(corners.size());
    for (const std::uint32_t corner : corners) {
        if (!is_finite(2 * points[corner])) return;  // a tree of boxes adds coordinates
        outline.push_back(seen_along(normal, points[corner]));
    }
    std::ranges::fill(fan, MeshLinks::Triangle{corners[0], corners[0], corners[0]});
    std::ranges::transform(triangulate(outline), fan.begin(), [&](const auto& cut) {
        return MeshLinks::Triangle{corners[cut[0]], corners[cut[1]], corners[cut[2]]};
    });
}

}  // namespace carom
