#include "carom/engine/step/narrow_phase/gap.hpp"

#include "carom/engine/step/narrow_phase/arc.hpp"
#include "carom/engine/step/narrow_phase/polygons.hpp"
#include "carom/engine/step/tuning.hpp"
#include "carom/geometry/query.hpp"
#include "carom/geometry/shapes/outermost.hpp"

namespace carom::step {
namespace {

/// From the centre of mass to the point that is farthest along a unit vector.
Vec3 farthest(const Proxy& proxy, const Mat3& rotation, Vec3 direction) {
    if (!proxy.sides.empty()) return farthest_corner(proxy.sides, rotation, direction);
    if (!proxy.convex) return proxy.radius * direction;
    const Pose pose = proxy.placed({}, rotation);
    return pose.to_world(proxy.convex->support(transpose_times(pose.rotation, direction)));
}

/// Between a sphere about a's centre and one about `to`.
Gap gap_of_spheres(double radius_a, Vec3 to, double radius_b, Vec3 guess) {
    const double distance = length(to);
    const Vec3 normal = distance > 0 ? to / distance : guess;
    return {distance - (radius_a + radius_b), normal, radius_a * normal};
}

/// From a point to the nearest point of a segment whose middle is at `middle`.
Vec3 way_to_segment(Vec3 middle, Vec3 half) {
    if (half == Vec3{}) return middle;
    const double along = -dot(middle, half) / dot(half, half);
    if (std::abs(along) >= 1) return along > 0 ? middle + half : middle - half;
    const Vec3 across = perpendicular(half);
    return dot(middle, across) * across;
}

bool has_corners(const Proxy& proxy) {
    return !proxy.sides.empty() ||
           (proxy.convex && proxy.rounding == 0 && proxy.convex->polytope() != nullptr);
}

Gap gap_to_plane(const PosedPair& shapes) {
    const Vec3 normal = -shapes.axis_b();
    const Vec3 point = farthest(shapes.a, shapes.rotation_a, normal);
    return {dot(normal, shapes.offset - point), normal, point};
}

Gap gap_in_circle(const PosedPair& shapes, Vec3 guess) {
    thread_local std::vector<Vec3> points;
    outermost_points(shapes, points);
    Gap least{.width = infinity};
    for (const Vec3 point : points) {
        const Gap out = gap_of_spheres(0, point - shapes.offset, 0, guess);
        const double width = shapes.b.radius - shapes.a.rounding - out.width;
        if (width < least.width)
            least = {width, out.normal, point + shapes.a.rounding * out.normal};
    }
    return least;
}

/// With b moved `shift` along the guess. In GJK a ball takes part as its centre.
Gap gap_of_convex(const PosedPair& shapes, Vec3 guess, double shift, double limit, Care care) {
    const Proxy& a = shapes.a;
    const Proxy& b = shapes.b;
    if (!a.sides.empty() && !b.sides.empty()) {
        Gap gap = gap_of_polygons(shapes, shift * guess);
        gap.width -= shift * dot(guess, gap.normal);
        return gap;
    }
    const Convex& centre = core_of_ball((a.convex ? a.convex : b.convex)->dimensions());
    const double grown_a = a.convex ? 0 : a.radius;
    const double grown = grown_a + (b.convex ? 0 : b.radius);

    Pose pose_b = shapes.pose_b();
    pose_b.position += shift * guess;
    QueryOptions options{.guess = guess, .limit = limit + grown + shift};
    if (care == Care::quick) {
        options.tolerance = tuning::quick_gap_error;
    } else if (shift > 0) {
        options.tolerance = tuning::touching_gap_error;
    }
    const Separation found = signed_distance(a.convex ? *a.convex : centre, shapes.pose_a(),
                                             b.convex ? *b.convex : centre, pose_b, options);
    return {found.distance - grown - shift * dot(guess, found.normal), found.normal,
            found.point_a + grown_a * found.normal};
}

/// Shapes that nearly touch are measured a standoff apart. A face keeps its normal when moved, and
/// elsewhere repeating the measurement converges on the true one. It also spares a search for
/// depth.
Gap gap_of_solids(const PosedPair& shapes, Vec3 guess, double limit, Care care) {
    const double size = shapes.size();
    const double rounding = shapes.a.rounding + shapes.b.rounding;
    Gap gap{gap_along(shapes, guess), guess, {}};
    if (gap.width > limit) return gap;
    const double along_guess = gap.width;
    for (int round = 0; round < tuning::most_remeasurements; ++round) {
        const bool stale = gap.width < -tuning::stale_overlap * size;
        const double shift =
            stale ? 0 : std::max(0.0, tuning::standoff * size - rounding - gap.width);
        const Vec3 before = gap.normal;
        gap = gap_of_convex(shapes, before, shift, limit, care);
        const bool apart = shift == 0 && gap.width + rounding > tuning::standoff * size / 2;
        const bool settled = length_squared(gap.normal - before) <= square(tuning::settled_normal);
        if (apart || settled || gap.width > limit) break;
        if (stale ? round > 0 : care == Care::quick) break;
    }
    // Between two corners the normal swings with the least shift. One that still serves is kept.
    const bool touches = gap.width <= tuning::noisy_gap * size;
    if (touches && has_corners(shapes.a) && has_corners(shapes.b) &&
        along_guess >= gap.width - tuning::kept_normal * size)
        gap.normal = guess;
    return gap;
}

}  // namespace

const Convex& core_of_ball(int dimensions) {
    static const Convex in_plane(shapes::Point{}, 2);
    static const Convex in_space(shapes::Point{}, 3);
    return dimensions == 2 ? in_plane : in_space;
}

[[gnu::flatten]] double gap_along(const PosedPair& shapes, Vec3 direction) {
    return dot(direction, shapes.center_b() + farthest(shapes.b, shapes.rotation_b, -direction) -
                              farthest(shapes.a, shapes.rotation_a, direction));
}

Gap gap_after(const PosedPair& shapes, Vec3 move) {
    PosedPair moved = shapes;
    moved.offset += move;
    return gap_of_convex(moved, {}, 0, infinity, Care::quick);
}

Gap gap_of_bounds(double radius, const Proxy& b, const Mat3& rotation_b, Vec3 offset, Vec3 guess) {
    switch (b.type) {
        case ShapeType::sink: radius = 0; [[fallthrough]];  // it takes a body by its centre
        case ShapeType::plane: {
            const Vec3 normal = -(rotation_b * b.axis);
            return {dot(normal, offset) - radius, normal, radius * normal};
        }
        case ShapeType::segment:
            return gap_of_spheres(radius, way_to_segment(horizontal(offset), rotation_b * b.axis),
                                  0, guess);
        case ShapeType::circle: {
            const Gap out = gap_of_spheres(0, -offset, 0, guess);
            return {b.radius - radius - out.width, out.normal, radius * out.normal};
        }
        case ShapeType::pocket: return gap_of_spheres(0, offset, b.radius, guess);
        case ShapeType::post:
            return gap_of_spheres(radius, horizontal(offset) + rotation_b * b.pose.position,
                                  b.rounding, guess);
        case ShapeType::arc:
            return gap_of_spheres(radius, way_to_arc(b, rotation_b, offset), 0, guess);
        case ShapeType::ball:
        case ShapeType::convex:
        case ShapeType::concave: break;
    }
    return gap_of_spheres(radius, offset, b.radius, guess);
}

Gap gap_between(const PosedPair& shapes, Vec3 guess, double limit, Care care) {
    const bool is_ball = shapes.a.type == ShapeType::ball;
    switch (shapes.b.type) {
        case ShapeType::convex: return gap_of_solids(shapes, guess, limit, care);
        case ShapeType::ball:
        case ShapeType::segment:
        case ShapeType::post:
            if (!is_ball) return gap_of_solids(shapes, guess, limit, care);
            break;
        case ShapeType::circle:
            if (!is_ball) return gap_in_circle(shapes, guess);
            break;
        case ShapeType::plane:
            if (!is_ball) return gap_to_plane(shapes);
            break;
        case ShapeType::arc:
            if (!is_ball) return gap_to_arc(shapes, guess, limit, care);
            break;
        case ShapeType::concave:
        case ShapeType::pocket:
        case ShapeType::sink: break;
    }
    return gap_of_bounds(shapes.a.radius, shapes.b, shapes.rotation_b, shapes.offset, guess);
}

void outermost_points(const PosedPair& shapes, std::vector<Vec3>& points) {
    if (!shapes.a.convex) {
        points.assign(1, {});
        return;
    }
    const Pose pose = shapes.pose_a();
    carom::outermost_points(*shapes.a.convex, pose.to_local(shapes.offset), points);
    for (Vec3& point : points) point = pose.to_world(point);
}

}  // namespace carom::step
