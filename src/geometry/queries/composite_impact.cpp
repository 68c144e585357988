#include <algorithm>

#include "carom/geometry/composite_query.hpp"
#include "carom/geometry/queries/pieces.hpp"

namespace carom {
namespace {

/// Two boxes are advanced until they are this share of their size apart. Then it is cheaper to look
/// at what is in them.
constexpr double near_share_of_boxes = 1.0 / 16;

/// And at least this share of their distance from the pivots, which covers rounding and the gap at
/// which pieces count as touching.
constexpr double near_share_of_arms = 1e-9;

/// Or this many times. Any number gives a bound.
constexpr int most_box_advances = 256;

/// The normal of an impact is checked where the shapes are about this share of their size apart,
/// and replaced if it is off by more than the square root of it.
constexpr double share_before_impact = 1e-8;

/// A time before which nothing in the two boxes can come within `gap`, by conservative advancement;
/// beyond `limit` if that is all that matters.
double earliest_touch(const BoundingBox& of_a, const Screw& motion_a, const BoundingBox& of_b,
                      const Screw& motion_b, double gap, double limit) {
    const double size_a = length(half_size_of(of_a));
    const double size_b = length(half_size_of(of_b));
    const double arm_a = length(center_of(of_a) - motion_a.pivot) + size_a;
    const double arm_b = length(center_of(of_b) - motion_b.pivot) + size_b;
    const double near =
        near_share_of_boxes * (size_a + size_b) + near_share_of_arms * (arm_a + arm_b);
    double time = 0;
    for (int advances = 0; advances < most_box_advances && time <= limit; ++advances) {
        const Pose pose_a = motion_a.at(time);
        const BoundingBox seen = placed(of_b, relative(pose_a, motion_b.at(time)));
        const Vec3 across =
            max_by_axis({}, seen.min - of_a.max) - max_by_axis({}, of_a.min - seen.max);
        const double room = length(across) - gap;
        if (room <= near) break;
        const Vec3 normal = pose_a.rotation * unit(across);
        const double closing = dot(motion_a.velocity - motion_b.velocity, normal) +
                               length(cross(normal, motion_a.spin)) * arm_a +
                               length(cross(normal, motion_b.spin)) * arm_b;
        if (closing <= 0) return infinity;
        time += (room - near / 2) / closing;
    }
    return time;
}

Screw motion_of_piece(const Screw& whole, const Pose& piece) {
    return {composed(whole.start, piece), whole.velocity, whole.spin, piece.to_local(whole.pivot)};
}

/// Pieces that touch edge to edge have many normals, of which the shapes may have but one: that
/// along which they came together.
void settle_normal(const Composite& a, const Screw& motion_a, const Composite& b,
                   const Screw& motion_b, FirstTouch& touch) {
    const double radius_a = a.bounding_radius(motion_a.pivot);
    const double radius_b = b.bounding_radius(motion_b.pivot);
    const double speed = length(motion_a.velocity - motion_b.velocity) +
                         length(motion_a.spin) * radius_a + length(motion_b.spin) * radius_b;
    if (speed == 0) return;
    const double before =
        std::max(0.0, touch.time - share_before_impact * (radius_a + radius_b) / speed);
    const Separation coming = signed_distance(a, motion_a.at(before), b, motion_b.at(before));
    if (coming.distance > 0 &&
        length_squared(coming.normal - touch.separation.normal) > share_before_impact) {
        touch.separation = {touch.separation.distance, coming.normal, coming.point_a,
                            coming.point_a + touch.separation.distance * coming.normal};
    }
}

}  // namespace

std::optional<FirstTouch> time_of_impact(const Composite& a, const Screw& motion_a,
                                         const Composite& b, const Screw& motion_b, double duration,
                                         double gap) {
    if (a.convex() != nullptr && b.convex() != nullptr) {
        return time_of_impact(*a.convex(), motion_a, *b.convex(), motion_b, duration, gap);
    }
    // One may start wholly within the other, where no pieces meet.
    const Separation start = signed_distance(a, motion_a.start, b, motion_b.start, {.limit = gap});
    if (start.distance <= gap) return FirstTouch{0, start};

    // Follow a, so that neither a far origin nor a shared velocity costs digits.
    const auto seen_from_a = [&](Screw motion) {
        motion.start.position -= motion_a.start.position;
        motion.velocity -= motion_a.velocity;
        return motion;
    };
    const Screw own = seen_from_a(motion_a);
    const Screw other = seen_from_a(motion_b);

    std::optional<FirstTouch> first;
    double limit = duration;
    search_pairs_of_pieces(
        a, b, limit,
        [&](const BoundingBox& of_a, const BoundingBox& of_b) {
            return earliest_touch(of_a, own, of_b, other, gap, limit);
        },
        [&](const ConvexPart& of_a, const ConvexPart& of_b) {
            const auto touch =
                time_of_impact(of_a.convex, motion_of_piece(own, of_a.pose), of_b.convex,
                               motion_of_piece(other, of_b.pose), limit, gap);
            if (!touch || (first && first->time <= touch->time)) return;
            first = touch;
            limit = touch->time;
        });
    if (!first) return std::nullopt;
    settle_normal(a, own, b, other, *first);
    const Vec3 shift = motion_a.start.position + first->time * motion_a.velocity;
    first->separation.point_a += shift;
    first->separation.point_b += shift;
    return first;
}

}  // namespace carom
