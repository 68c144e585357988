#include "carom/engine/step/gap.hpp"

#include "carom/geometry/query.hpp"
#include "carom/geometry/shapes/outermost.hpp"

namespace carom::step {
namespace {

/// Shapes that touch have no nearest points to give a normal. So they are measured this share of
/// their size apart, along their last normal. A face keeps its normal when moved, and elsewhere
/// repeating the measurement converges on the true one. It also spares the search for a depth.
constexpr double standoff = 2e-3;

/// A normal along which the shapes overlap by this share of their size is too old to help.
constexpr double stale_overlap = 0.1;

constexpr int most_remeasurements = 8;
constexpr double settled_normal = 1e-9;   ///< rad
constexpr double quick_tolerance = 1e-5;  ///< of the size; far below the overlap allowed in a pile

const Convex& core_of_ball(int dimensions) {
    static const Convex in_plane(shapes::Point{}, 2);
    static const Convex in_space(shapes::Point{}, 3);
    return dimensions == 2 ? in_plane : in_space;
}

/// From the centre of mass to the point that is farthest along a unit vector.
Vec3 farthest(const Kind& kind, const Mat3& rotation, Vec3 direction) {
    if (!kind.convex) return kind.radius * direction;
    return rotation * (kind.convex->support(transpose_times(rotation, direction)) - kind.center);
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

Gap gap_in_bowl(const Facing& facing, Vec3 guess) {
    thread_local std::vector<Vec3> points;
    outermost_points(facing, points);
    Gap least{.width = infinity};
    for (const Vec3 point : points) {
        const Gap out = gap_of_spheres(0, point - facing.offset, 0, guess);
        const double width = facing.b.radius - facing.a.rounding - out.width;
        if (width < least.width)
            least = {width, out.normal, point + facing.a.rounding * out.normal};
    }
    return least;
}

/// By GJK, with b moved `shift` along the guess. A ball takes part as its centre.
Gap gap_of_convex(const Facing& facing, Vec3 guess, double shift, double limit, Care care) {
    const Kind& a = facing.a;
    const Kind& b = facing.b;
    const Convex& centre = core_of_ball((a.convex ? a.convex : b.convex)->dimensions());
    const double grown_a = a.convex ? 0 : a.radius;
    const double grown = grown_a + (b.convex ? 0 : b.radius);

    Pose pose_b = facing.pose_b();
    pose_b.position += shift * guess;
    QueryOptions options{.guess = guess, .limit = limit + grown + shift};
    if (care == Care::quick) options.tolerance = quick_tolerance;
    const Separation found = signed_distance(a.convex ? *a.convex : centre, facing.pose_a(),
                                             b.convex ? *b.convex : centre, pose_b, options);
    return {found.distance - grown - shift * dot(guess, found.normal), found.normal,
            found.point_a + grown_a * found.normal};
}

Gap gap_of_solids(const Facing& facing, Vec3 guess, double limit, Care care) {
    const double size = facing.size();
    const double rounding = facing.a.rounding + facing.b.rounding;
    Gap gap{gap_along(facing, guess), guess, {}};
    if (gap.width > limit) return gap;
    for (int round = 0; round < most_remeasurements; ++round) {
        const bool stale = gap.width < -stale_overlap * size;
        const double shift = stale ? 0 : std::max(0.0, standoff * size - rounding - gap.width);
        const Vec3 before = gap.normal;
        gap = gap_of_convex(facing, before, shift, limit, care);
        const bool apart = shift == 0 && gap.width + rounding > standoff * size / 2;
        const bool settled = length_squared(gap.normal - before) <= square(settled_normal);
        if (apart || settled || gap.width > limit) break;
        if (stale ? round > 0 : care == Care::quick) break;
    }
    return gap;
}

}  // namespace

double gap_along(const Facing& facing, Vec3 direction) {
    const Vec3 to_b = facing.b.form == Form::segment ? horizontal(facing.offset) : facing.offset;
    return dot(direction, to_b + farthest(facing.b, facing.rotation_b, -direction) -
                              farthest(facing.a, facing.rotation_a, direction));
}

Gap gap_after(const Facing& facing, Vec3 move) {
    Facing moved = facing;
    moved.offset += move;
    return gap_of_convex(moved, {}, 0, infinity, Care::quick);
}

Gap gap_of_bounds(double radius, const Kind& b, Vec3 offset, Vec3 guess) {
    switch (b.form) {
        case Form::plane: return {-dot(b.axis, offset) - radius, -b.axis, -radius * b.axis};
        case Form::segment:
            return gap_of_spheres(radius, way_to_segment(horizontal(offset), b.axis), 0, guess);
        case Form::bowl: {
            const Gap out = gap_of_spheres(0, -offset, 0, guess);
            return {b.radius - radius - out.width, out.normal, radius * out.normal};
        }
        case Form::pocket: return gap_of_spheres(0, offset, b.radius, guess);
        default: return gap_of_spheres(radius, offset, b.radius, guess);
    }
}

Gap gap_between(const Facing& facing, Vec3 guess, double limit, Care care) {
    const Form form = facing.b.form;
    if (form == Form::pocket || (facing.a.form == Form::ball && form != Form::solid)) {
        return gap_of_bounds(facing.a.radius, facing.b, facing.offset, guess);
    }
    if (form == Form::bowl) return gap_in_bowl(facing, guess);
    if (form != Form::plane) return gap_of_solids(facing, guess, limit, care);
    const Vec3 normal = -facing.b.axis;
    const Vec3 point = farthest(facing.a, facing.rotation_a, normal);
    return {dot(normal, facing.offset - point), normal, point};
}

void outermost_points(const Facing& facing, std::vector<Vec3>& points) {
    if (!facing.a.convex) {
        points.assign(1, {});
        return;
    }
    const Pose pose = facing.pose_a();
    carom::outermost_points(*facing.a.convex, pose.to_local(facing.offset), points);
    for (Vec3& point : points) point = pose.to_world(point);
}

}  // namespace carom::step
