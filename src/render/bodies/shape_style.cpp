#include "carom/geometry/shapes/core.hpp"
#include "carom/math/rotation.hpp"
#include "carom/model/solid.hpp"
#include "carom/render/bodies/body_style.hpp"
#include "carom/render/meshes/simplify.hpp"

namespace carom::render {
namespace {

/// The sides of the polygon that stands for a curved outline in 2D, or for a flat round end.
constexpr int rim_sides = 72;

/// A hull with more vertices is drawn by those that are farthest in this many directions.
constexpr int max_drawn_vertices = 500;

std::vector<Vec3> rim_directions() {
    std::vector<Vec3> directions(rim_sides);
    for (int i = 0; i < rim_sides; ++i) directions[i] = direction_degrees(360.0 * i / rim_sides);
    return directions;
}

/// A spiral that turns by the golden angle, which spreads them evenly over the sphere.
std::vector<Vec3> sphere_directions() {
    std::vector<Vec3> directions(max_drawn_vertices);
    for (int i = 0; i < max_drawn_vertices; ++i) {
        const double z = 1 - (2 * i + 1.0) / max_drawn_vertices;
        directions[i] = std::sqrt(1 - z * z) * direction_degrees(137.50776405 * i) + z * unit_z;
    }
    return directions;
}

Polytope drawn_polytope(const Convex& convex) {
    const Polytope* exact = convex.rounding() == 0 ? convex.polytope() : nullptr;
    if (exact != nullptr && exact->vertices.size() <= max_drawn_vertices) return *exact;
    std::vector<Vec3> points = convex.dimensions() == 2 ? rim_directions() : sphere_directions();
    for (Vec3& point : points) point = convex.support(point);
    return convex_hull(points, convex.dimensions());
}

void take_polytope(BodyStyle& style, const Convex& convex) {
    const Polytope polytope = drawn_polytope(convex);
    for (const Vec3 vertex : polytope.vertices) style.ellipsoids.push_back({vertex});
    if (convex.dimensions() == 2 || polytope.faces.empty()) {
        style.shading = Shading::flat;
        style.facets.push_back({unit_z, polytope.vertices});
        return;
    }
    style.shading = Shading::faceted;
    for (const Polytope::Face& face : polytope.faces) {
        Facet& facet = style.facets.emplace_back(Facet{face.normal});
        for (const std::uint32_t corner : face.corners) {
            facet.corners.push_back(polytope.vertices[corner]);
        }
    }
}

/// The one or two ellipsoids whose hull a curved shape is. None if it is sheared, or has corners.
std::vector<Ellipsoid> ellipsoids_of(const Convex& convex) {
    const Vec3 rounding = convex.rounding() * Vec3{1, 1, 1};
    const Convex::Core& core = convex.core();
    std::vector<Ellipsoid> ends;
    if (const auto* spindle = std::get_if<cores::Spindle>(&core.form)) {
        const Mat3 map = spindle->map.value_or(identity);
        if (map != diagonal({map.x.x, map.y.y, map.z.z})) return {};
        for (const auto [z, radius] : spindle->ends) {
            const Vec3 radii = map * Vec3{radius, radius, spindle->has_discs ? 0 : radius};
            ends.push_back({map * (z * unit_z), magnitudes(radii) + rounding});
        }
    } else if (core.is_segment && convex.rounding() > 0) {
        ends = {{-core.half_size, rounding}, {core.half_size, rounding}};
    }
    if (!ends.empty() && ends[0].center == ends[1].center && ends[0].radii == ends[1].radii)
        ends.pop_back();
    return ends;
}

void add_flat_ends(BodyStyle& style) {
    for (const auto& [center, radii] : style.ellipsoids) {
        if (radii.z != 0 || radii.x == 0) continue;
        Facet end{center.z < 0 ? -unit_z : unit_z, rim_directions()};
        if (center.z < 0) std::reverse(end.corners.begin(), end.corners.end());
        for (Vec3& corner : end.corners) corner = center + product_by_axis(corner, radii);
        style.facets.push_back(std::move(end));
    }
}

BodyStyle convex_style(const Convex& convex) {
    BodyStyle style{.radius = convex.bounding_radius()};
    if (style.radius == 0) return {Shading::ball, 0, {Ellipsoid{}}};
    if (convex.dimensions() == 3) style.ellipsoids = ellipsoids_of(convex);
    if (style.ellipsoids.empty()) {
        take_polytope(style, convex);
    } else {
        style.shading = Shading::smooth;
        add_flat_ends(style);
    }
    return style;
}

/// As one mesh, the parts have no lines between them where they share a side.
std::shared_ptr<const TriangleMesh> flat_mesh_of(const Composite& composite) {
    std::vector<Vec3> points;
    std::vector<TriangleMesh::Triangle> triangles;
    for (const auto& [convex, pose] : composite.parts()) {
        const auto first = static_cast<std::uint32_t>(points.size());
        for (const Vec3 vertex : drawn_polytope(convex).vertices)
            points.push_back(pose.to_world(vertex));
        for (std::uint32_t i = first + 2; i < points.size(); ++i)
            triangles.push_back({first, i - 1, i});
    }
    return std::make_shared<const TriangleMesh>(std::move(points), std::move(triangles));
}

BodyStyle concave_style(const Composite& composite, int dimensions, std::size_t most_triangles) {
    BodyStyle style{dimensions == 2 ? Shading::flat : Shading::concave,
                    composite.bounding_radius({})};
    std::vector<Vec3> extremes = dimensions == 2 ? rim_directions() : sphere_directions();
    for (Vec3& point : extremes) point = composite.support(point);
    for (const Vec3 vertex : convex_hull(extremes, dimensions).vertices)
        style.ellipsoids.push_back({vertex});
    if (dimensions == 2) {
        style.meshes.push_back(flat_mesh_of(composite));
        return style;
    }
    for (const auto& [convex, pose] : composite.parts())
        style.parts.push_back({convex_style(convex), pose});
    for (const auto& mesh : composite.meshes()) {
        style.meshes.push_back(simplified(mesh, most_triangles));
        style.is_simplified = style.is_simplified || style.meshes.back() != mesh;
    }
    return style;
}

}  // namespace

BodyStyle shape_style(const BodyKind& kind, int dimensions, std::size_t most_triangles) {
    if (kind.is_ball()) return {Shading::ball, kind.radius, {{{}, kind.radius * Vec3{1, 1, 1}}}};
    const Solid& solid = *kind.solid;
    return solid.composite ? concave_style(*solid.composite, dimensions, most_triangles)
                           : convex_style(solid.convex);
}

}  // namespace carom::render
