#pragma once

#include <vector>

#include "carom/engine/step/world/proxy.hpp"

namespace carom::step {

/// Two colliders at one instant. The first is on a movable body, and all points are measured from
/// its centre of mass, which keeps their precision far from the origin.
struct PosedPair {
    const Proxy& a;
    const Mat3& rotation_a;
    const Proxy& b;
    const Mat3& rotation_b;
    Vec3 offset;  ///< to b's centre

    [[nodiscard]] double size() const { return std::min(a.size, b.size); }
    [[nodiscard]] Vec3 axis_b() const { return rotation_b * b.axis; }
    [[nodiscard]] Pose pose_a() const { return a.placed({}, rotation_a); }
    [[nodiscard]] Pose pose_b() const { return b.placed(center_b(), rotation_b); }

    /// What stands upright without end is taken at a's height.
    [[nodiscard]] Vec3 center_b() const { return b.is_upright() ? horizontal(offset) : offset; }
};

struct Gap {
    double width = 0;  ///< negative where they overlap
    Vec3 normal;       ///< from a to b
    Vec3 point;        ///< on a's surface, nearest to b
};

/// How much care a query takes over the normal of two shapes that nearly touch.
enum class Care : std::uint8_t { quick, exact };

/// The gap between two convex shapes, or one and a wall in one piece. `guess` is an earlier normal,
/// and decides between normals that are equally good. A width above `limit` may be only a lower
/// bound, with a meaningless point.
[[nodiscard]] Gap gap_between(const PosedPair& shapes, Vec3 guess, double limit, Care care);

/// The gap between two shapes that are not balls, if b were moved. It makes no use of a guess.
[[nodiscard]] Gap gap_after(const PosedPair& shapes, Vec3 move);

/// The gap between a sphere and b, whose centre is at `offset`. A convex part counts as its
/// bounding sphere, so this is exact for balls and walls, and otherwise a lower bound.
[[nodiscard]] Gap gap_of_bounds(double radius, const Proxy& b, const Mat3& rotation_b, Vec3 offset,
                                Vec3 guess = unit_x);

/// The gap between the shadows of two bodies, or a body and a segment, on a unit vector.
[[nodiscard]] double gap_along(const PosedPair& shapes, Vec3 direction);

/// What stands for a ball in the convex queries.
[[nodiscard]] const Convex& core_of_ball(int dimensions);

/// Replaces `points` with those of a's core that are locally farthest from the centre of a circle
/// wall.
void outermost_points(const PosedPair& shapes, std::vector<Vec3>& points);

}  // namespace carom::step
