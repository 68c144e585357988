#pragma once

#include <string_view>

#include "carom/geometry/query.hpp"
#include "hard_pairs.hpp"

/// Slow, obvious checks of an answer, made from the shapes as described.
namespace carom::test {

inline constexpr std::string_view no_fault = "no fault";

/// The largest dot(d, p) over the points p of a shape.
struct Reach {
    Vec3 d;
    int dimensions;

    [[nodiscard]] double along() const { return dimensions == 2 ? d.x : d.z; }
    [[nodiscard]] double across() const {
        return dimensions == 2 ? std::abs(d.y) : length(horizontal(d));
    }
    [[nodiscard]] double of_ends(double half, double low, double high) const {
        return std::max(low - half * along(), high + half * along());
    }

    double operator()(const shapes::Point& /*point*/) const { return 0; }
    double operator()(const shapes::Sphere& s) const { return s.radius * length(d); }
    double operator()(const shapes::Ellipsoid& s) const {
        return length(product_by_axis(s.radii, d));
    }
    double operator()(const shapes::Box& s) const { return dot(s.size, max_by_axis(d, -d)) / 2; }
    double operator()(const shapes::Capsule& s) const {
        return of_ends(s.length / 2, 0, 0) + s.radius * length(d);
    }
    double operator()(const shapes::TaperedCapsule& s) const {
        return of_ends(s.length / 2, s.lower_radius * length(d), s.upper_radius * length(d));
    }
    double operator()(const shapes::Cylinder& s) const {
        return of_ends(s.length / 2, 0, 0) + s.radius * across();
    }
    double operator()(const shapes::Cone& s) const {
        return of_ends(s.length / 2, s.radius * across(), 0);
    }
    double operator()(const shapes::Hull& s) const {
        double most = -infinity;
        for (const Vec3& point : s.points) most = std::max(most, dot(point, d));
        return most;
    }

    /// No specimen is of another type, and an audit of one would fail.
    double operator()(const auto& /*not convex*/) const { return infinity; }
};

/// Measured from the shape's origin.
inline double reach(const Specimen& specimen, const Mat3& rotation, Vec3 direction) {
    const int dimensions = specimen.convex.dimensions();
    const Vec3 local = transpose_times(specimen.map, transpose_times(rotation, direction));
    return std::visit(Reach{dimensions == 2 ? horizontal(local) : local, dimensions},
                      specimen.shape);
}

/// The signed distance is the greatest of these over all unit normals.
inline double gap_along(const HardPair& pair, Vec3 normal) {
    return dot(pair.pose_b.position - pair.pose_a.position, normal) -
           reach(*pair.a, pair.pose_a.rotation, normal) -
           reach(*pair.b, pair.pose_b.rotation, -normal);
}

/// The face normals and edge directions of a placed polytope.
struct Skeleton {
    std::vector<Vec3> normals;
    std::vector<Vec3> edges;

    Skeleton(const Polytope& polytope, const Mat3& rotation) {
        if (polytope.rank == 1) edges = {rotation * (polytope.vertices[1] - polytope.vertices[0])};
        for (const Polytope::Face& face : polytope.faces) {
            normals.push_back(rotation * face.normal);
            std::uint32_t from = face.corners.back();
            for (const std::uint32_t to : face.corners) {
                const Vec3 edge = polytope.vertices[to] - polytope.vertices[from];
                if (from < to) edges.push_back(rotation * edge);
                from = to;
            }
        }
    }
};

/// The separating-axis test: for overlapping polytopes, this is minus the depth.
inline double greatest_gap_on_axes(const HardPair& pair) {
    const Skeleton a(*pair.a->convex.polytope(), pair.pose_a.rotation);
    const Skeleton b(*pair.b->convex.polytope(), pair.pose_b.rotation);
    double greatest = -infinity;
    const auto consider = [&](Vec3 axis) {
        if (axis == Vec3{}) return;
        greatest = std::max({greatest, gap_along(pair, unit(axis)), gap_along(pair, -unit(axis))});
    };
    for (const Vec3& normal : a.normals) consider(normal);
    for (const Vec3& normal : b.normals) consider(normal);
    if (pair.a->convex.dimensions() == 2) return greatest;
    for (const Vec3& edge_a : a.edges) {
        for (const Vec3& edge_b : b.edges) consider(cross(edge_a, edge_b));
    }
    return greatest;
}

/// A random climb from `normal`, whose stride grows with success and shrinks with failure.
inline double greatest_gap_near(const HardPair& pair, Vec3 normal, int steps, Random& random) {
    double greatest = gap_along(pair, normal);
    for (double stride = 1; steps > 0; --steps) {
        const Vec3 next = unit(normal + stride * random.in_ball(pair.a->convex.dimensions()));
        const double gap = gap_along(pair, next);
        stride = gap > greatest ? std::min(2 * stride, 1.0) : 0.9 * stride;
        if (gap > greatest) {
            greatest = gap;
            normal = next;
        }
    }
    return greatest;
}

/// The error allowed in a distance: a part of the smaller shape's size, plus rounding.
inline double allowed_error(const HardPair& pair) {
    const double size_a = pair.a->size;
    const double size_b = pair.b->size;
    const bool is_curved = !pair.a->convex.polytope() || !pair.b->convex.polytope();
    const double smaller = size_a * size_b > 0 ? std::min(size_a, size_b) : size_a + size_b;
    return (is_curved ? 1e-8 : 1e-10) * smaller +
           1e-12 * (pair.a->convex.bounding_radius() + pair.b->convex.bounding_radius()) +
           4e-15 * (length(pair.pose_a.position) + length(pair.pose_b.position));
}

inline bool is_on_surface(const Specimen& specimen, const Pose& pose, Vec3 point, double error) {
    static const std::array dots{Convex(shapes::Point{}, 2), Convex(shapes::Point{}, 3)};
    const Convex& dot = dots[specimen.convex.dimensions() - 2];
    return std::abs(signed_distance(specimen.convex, pose, dot, {point}).distance) <= error;
}

/// Whether some direction parts the shapes by more than the answer does. `effort` is the number of
/// random climbs.
inline bool finds_better_normal(const HardPair& pair, const Separation& answer, int effort) {
    const double enough = answer.distance + allowed_error(pair);
    const Polytope* a = pair.a->convex.polytope();
    const Polytope* b = pair.b->convex.polytope();
    if (a && b && a->vertices.size() * b->vertices.size() <= 200) {
        return greatest_gap_on_axes(pair) > enough;
    }
    Random random(answer.iterations);
    for (int climb = 0; climb < effort; ++climb) {
        const Vec3 start =
            climb == 0 ? answer.normal : random.direction(pair.a->convex.dimensions());
        if (greatest_gap_near(pair, start, 250, random) > enough) return true;
    }
    return false;
}

/// What is wrong with an answer, if anything. Points on the shapes that are `distance` apart, with
/// that same gap along the normal, prove a distance; a depth also needs that no normal does better.
inline std::string_view fault_in(const HardPair& pair, const Separation& answer, int effort) {
    const double error = allowed_error(pair);
    const auto near = [](double a, double b, double most) { return std::abs(a - b) <= most; };
    if (!answer.converged) return "not converged";
    if (!near(length(answer.normal), 1, 1e-12)) return "the normal is not a unit vector";
    if (!near(gap_along(pair, answer.normal), answer.distance, error)) {
        return "another gap along the normal";
    }
    if (pair.gap && answer.distance < *pair.gap - error) return "less than the known gap";
    if (pair.gap && answer.distance > std::abs(*pair.gap) + error) {
        return "more than the known gap";
    }
    if (!near(length(answer.point_a + answer.distance * answer.normal - answer.point_b), 0,
              100 * error)) {
        return "the points disagree with distance and normal";
    }
    if (!is_on_surface(*pair.a, pair.pose_a, answer.point_a, 100 * error) ||
        !is_on_surface(*pair.b, pair.pose_b, answer.point_b, 100 * error)) {
        return "a point is off its shape";
    }
    if (answer.distance < -error && finds_better_normal(pair, answer, effort)) {
        return "a shorter move parts them";
    }
    if (std::abs(answer.distance) > error && intersects(pair.a->convex, pair.pose_a, pair.b->convex,
                                                        pair.pose_b) != (answer.distance < 0)) {
        return "the yes or no is wrong";
    }
    const Separation unsigned_answer =
        distance(pair.a->convex, pair.pose_a, pair.b->convex, pair.pose_b);
    if (!near(unsigned_answer.distance, std::max(answer.distance, 0.0), error)) {
        return "the unsigned distance differs";
    }
    return no_fault;
}

}  // namespace carom::test
