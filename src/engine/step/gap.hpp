#pragma once

#include <vector>

#include "carom/engine/step/kind.hpp"

namespace carom::step {

/// Two shapes at one instant. The first is a movable body, and all points are measured from its
/// centre of mass, which keeps their precision far from the origin.
struct Facing {
    const Kind& a;
    const Mat3& rotation_a;
    const Kind& b;
    const Mat3& rotation_b;
    Vec3 offset;  ///< to b's centre

    [[nodiscard]] double size() const { return std::min(a.size, b.size); }
    [[nodiscard]] Pose pose_a() const { return {-(rotation_a * a.center), rotation_a}; }
    [[nodiscard]] Pose pose_b() const {
        return {b.form == Form::segment ? horizontal(offset) : offset - rotation_b * b.center,
                rotation_b};
    }
};

struct Gap {
    double width = 0;  ///< negative where they overlap
    Vec3 normal;       ///< from a to b
    Vec3 point;        ///< on a's surface, nearest to b
};

/// How much care a query takes over the normal of two shapes that nearly touch.
enum class Care : std::uint8_t { quick, exact };

/// The gap between two shapes. `guess` is an earlier normal, and decides between normals that are
/// equally good. A width above `limit` may be only a lower bound, with a meaningless point.
[[nodiscard]] Gap gap_between(const Facing& facing, Vec3 guess, double limit, Care care);

/// The gap between two shapes that are not balls, if b were moved. It makes no use of a guess.
[[nodiscard]] Gap gap_after(const Facing& facing, Vec3 move);

/// The gap between a sphere and b, whose centre is at `offset`. A solid counts as its bounding
/// sphere, so this is exact for balls and walls, and otherwise a lower bound.
[[nodiscard]] Gap gap_of_bounds(double radius, const Kind& b, Vec3 offset, Vec3 guess = unit_x);

/// The gap between the shadows of two bodies, or a body and a segment, on a unit vector.
[[nodiscard]] double gap_along(const Facing& facing, Vec3 direction);

/// Replaces `points` with those of a's core that are locally farthest from the centre of a bowl.
void outermost_points(const Facing& facing, std::vector<Vec3>& points);

}  // namespace carom::step
