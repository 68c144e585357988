#include "carom/math/rotation.hpp"
#include "carom/model/solid.hpp"
#include "carom/render/bodies/body_style.hpp"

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

/// None for a polytope.
struct EllipsoidsOfShape {
    using Ellipsoids = std::vector<Ellipsoid>;

    static Ellipsoid sphere(double z, double r) { return {z * unit_z, {r, r, r}}; }
    static Ellipsoid disc(double z, double r) { return {z * unit_z, {r, r, 0}}; }

    Ellipsoids operator()(const shapes::Point& /*point*/) const { return {}; }
    Ellipsoids operator()(const shapes::Box& /*box*/) const { return {}; }
    Ellipsoids operator()(const shapes::Hull& /*hull*/) const { return {}; }
    Ellipsoids operator()(const shapes::Compound& /*compound*/) const { return {}; }
    Ellipsoids operator()(const shapes::Polygon& /*polygon*/) const { return {}; }
    Ellipsoids operator()(const shapes::Mesh& /*mesh*/) const { return {}; }
    Ellipsoids operator()(const shapes::Sphere& s) const { return {sphere(0, s.radius)}; }
    Ellipsoids operator()(const shapes::Ellipsoid& s) const { return {{{}, s.radii}}; }
    Ellipsoids operator()(const shapes::Capsule& s) const {
        return {sphere(-s.length / 2, s.radius), sphere(s.length / 2, s.radius)};
    }
    Ellipsoids operator()(const shapes::TaperedCapsule& s) const {
        return {sphere(-s.length / 2, s.lower_radius), sphere(s.length / 2, s.upper_radius)};
    }
    Ellipsoids operator()(const shapes::Cylinder& s) const {
        return {disc(-s.length / 2, s.radius), disc(s.length / 2, s.radius)};
    }
    Ellipsoids operator()(const shapes::Cone& s) const {
        return {disc(-s.length / 2, s.radius), disc(s.length / 2, 0)};
    }
};

void take_ellipsoids(BodyStyle& style, Vec3 scale) {
    style.shading = Shading::smooth;
    for (Ellipsoid& ellipsoid : style.ellipsoids) {
        ellipsoid = {product_by_axis(ellipsoid.center, scale),
                     product_by_axis(ellipsoid.radii, scale)};
        if (ellipsoid.radii.z != 0 || ellipsoid.radii.x == 0) continue;
        Facet end{ellipsoid.center.z < 0 ? -unit_z : unit_z, rim_directions()};
        for (Vec3& corner : end.corners)
            corner = ellipsoid.center + product_by_axis(corner, ellipsoid.radii);
        style.facets.push_back(std::move(end));
    }
}

}  // namespace

BodyStyle shape_style(const BodyKind& kind, int dimensions) {
    if (kind.is_ball())
        return {Shading::ball, kind.radius, {EllipsoidsOfShape::sphere(0, kind.radius)}};
    const Solid& solid = *kind.solid;
    BodyStyle style{.radius = solid.convex.bounding_radius()};
    if (style.radius == 0) return {Shading::ball, 0, {Ellipsoid{}}};
    if (dimensions == 3) style.ellipsoids = std::visit(EllipsoidsOfShape{}, solid.shape);
    if (style.ellipsoids.empty()) {
        take_polytope(style, solid.convex);
    } else {
        take_ellipsoids(style, solid.scale);
    }
    return style;
}

}  // namespace carom::render
