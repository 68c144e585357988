#include "carom/io/assets/concavity.hpp"

#include <algorithm>
#include <tuple>

#include "carom/geometry/convex.hpp"
#include "carom/math/constants.hpp"

namespace carom {
namespace {

/// A smaller share of a shape's volume, area or size may be the rounding of an export.
constexpr double least_concavity = 1e-3;

/// Tests that would take quadratic time are made on so many edges or triangles, evenly spread.
constexpr std::size_t concavity_samples = 256;

constexpr const char* for_closed_mesh = "; the type \"mesh\" keeps its shape";
constexpr const char* for_open_mesh = "; a wall of the type \"mesh\" keeps its shape";
constexpr const char* for_outline = "; in 2D the type \"polygon\" keeps its shape";

std::optional<std::string> ratio_warning(const std::string& shape, const char* measure,
                                         double of_hull, double of_shape, const char* advice) {
    const double ratio = of_hull / std::abs(of_shape);
    if (!std::isfinite(ratio) || ratio <= 1 + least_concavity) return std::nullopt;
    return "the " + shape + " is concave, and is replaced by its convex hull, which has " +
           rounded_text(ratio) + " times its " + measure + advice;
}

/// Moved and scaled so that the first is the origin and the largest coordinate 1. Ratios stay, and
/// no product overflows or cancels. Empty if the points are all one, or too far apart.
std::vector<Vec3> normalized_points(std::span<const Vec3> points) {
    double size = 0;
    for (const Vec3 point : points) size = std::max(size, largest_magnitude(point - points[0]));
    std::vector<Vec3> scaled;
    if (!std::isnormal(size)) return scaled;
    for (const Vec3 point : points) scaled.push_back((point - points[0]) / size);
    return scaled;
}

/// Whether each edge is passed as often one way as the other, so that the mesh has an inside.
/// Edges are matched by their coordinates, since STL repeats a vertex for each triangle.
bool is_closed(const Mesh& mesh) {
    using Corner = std::tuple<double, double, double>;
    std::vector<std::pair<Corner, Corner>> rising;
    std::vector<std::pair<Corner, Corner>> falling;
    const auto corner = [&](std::uint32_t index) {
        const auto [x, y, z] = mesh.vertices[index];
        return Corner{x, y, z};
    };
    for (const Mesh::Triangle& triangle : mesh.triangles) {
        for (std::size_t side = 0; side < 3; ++side) {
            const Corner from = corner(triangle[side]);
            const Corner to = corner(triangle[(side + 1) % 3]);
            if (from < to) rising.emplace_back(from, to);
            if (to < from) falling.emplace_back(to, from);
        }
    }
    std::sort(rising.begin(), rising.end());
    std::sort(falling.begin(), falling.end());
    return rising == falling;
}

/// The greatest distance from the middle of a triangle to the surface of the hull.
double depth_in_hull(const Mesh& mesh, std::span<const Vec3> points, const Polytope& hull) {
    double deepest = 0;
    const std::size_t stride = 1 + mesh.triangles.size() / concavity_samples;
    for (std::size_t index = 0; index < mesh.triangles.size(); index += stride) {
        const auto [a, b, c] = mesh.triangles[index];
        const Vec3 middle = (points[a] + points[b] + points[c]) / 3;
        double depth = infinity;
        for (const Polytope::Face& face : hull.faces) {
            depth = std::min(depth, face.offset - dot(face.normal, middle));
        }
        deepest = std::max(deepest, depth);
    }
    return deepest;
}

/// Twice the area, as a vector along the normal (the shoelace formula).
template <class Corner>
Vec3 doubled_area(std::size_t count, Corner corner) {
    Vec3 sum;
    for (std::size_t index = 0; index < count; ++index) {
        sum += cross(corner(index), corner((index + 1) % count));
    }
    return sum;
}

double flat_hull_area(const Polytope& hull) {
    const std::vector<std::uint32_t>& corners = hull.faces.front().corners;
    const auto corner = [&](std::size_t index) { return hull.vertices[corners[index]]; };
    return length(doubled_area(corners.size(), corner)) / 2;
}

/// Positive if the way from `a` by `b` to `c` turns left.
double left_turn(Vec3 a, Vec3 b, Vec3 c) { return cross(b - a, c - b).z; }

bool turns_both_ways(std::span<const Vec3> corners) {
    bool left = false;
    bool right = false;
    for (std::size_t index = 0, count = corners.size(); index < count; ++index) {
        const double turn =
            left_turn(corners[index], corners[(index + 1) % count], corners[(index + 2) % count]);
        left = left || turn > 0;
        right = right || turn < 0;
    }
    return left && right;
}

bool crosses_itself(std::span<const Vec3> corners) {
    const std::size_t count = corners.size();
    for (std::size_t first = 0; first < count; first += 1 + count / concavity_samples) {
        const Vec3 a = corners[first];
        const Vec3 b = corners[(first + 1) % count];
        Vec3 c = corners.back();
        for (const Vec3 d : corners) {
            const bool share_an_end = a == c || a == d || b == c || b == d;
            if (!share_an_end && left_turn(a, b, c) * left_turn(a, b, d) <= 0 &&
                left_turn(c, d, a) * left_turn(c, d, b) <= 0 && cross(b - a, d - c).z != 0) {
                return true;
            }
            c = d;
        }
    }
    return false;
}

}  // namespace

std::optional<std::string> concave_mesh_warning(const Mesh& mesh) {
    if (mesh.bad_face) {
        return "line " + std::to_string(mesh.bad_face->line) + ": " + mesh.bad_face->message +
               "; the convex hull of the vertices is used, unchecked against the faces";
    }
    const std::vector<Vec3> points = normalized_points(mesh.vertices);
    if (mesh.triangles.empty() || points.empty()) return std::nullopt;
    const Convex hull(shapes::Hull{points});
    const Polytope& polytope = *hull.polytope();
    if (polytope.rank < 2) return std::nullopt;

    Vec3 area;
    double volume = 0;  // of the tetrahedra from the origin to the triangles, with their signs
    for (const auto& [a, b, c] : mesh.triangles) {
        area += cross(points[b] - points[a], points[c] - points[a]) / 2;
        volume += dot(points[a], cross(points[b], points[c])) / 6;
    }
    if (polytope.rank == 2) {
        if (is_closed(mesh)) return std::nullopt;  // it has two sides, whose areas cancel
        return ratio_warning("mesh", "area", flat_hull_area(polytope), length(area), for_open_mesh);
    }
    if (volume != 0 && is_closed(mesh)) {
        return ratio_warning("mesh", "volume", hull.mass_properties().volume, volume,
                             for_closed_mesh);
    }
    const double depth = depth_in_hull(mesh, points, polytope);
    if (depth <= least_concavity) return std::nullopt;
    return "the mesh is concave, and is replaced by its convex hull; it is not closed, so it has "
           "no volume to compare, but its faces lie up to " +
           rounded_text(100 * depth) + "% of its size inside the hull" + for_open_mesh;
}

std::optional<std::string> concave_outline_warning(std::span<const Vec3> points) {
    const auto is_level = [&](Vec3 point) { return point.z == points[0].z; };
    if (!std::ranges::all_of(points, is_level)) return std::nullopt;
    std::vector<Vec3> corners = normalized_points(points);
    corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
    if (corners.size() > 1 && corners.front() == corners.back()) corners.pop_back();
    if (!turns_both_ways(corners) || crosses_itself(corners)) return std::nullopt;

    const Vec3 area = doubled_area(corners.size(), [&](std::size_t at) { return corners[at]; }) / 2;
    const Convex hull(shapes::Hull{corners}, 2);
    return ratio_warning("outline", "area", hull.mass_properties().volume, area.z, for_outline);
}

}  // namespace carom
