#pragma once

#include <array>
#include <span>

#include "carom/engine/step/gap.hpp"

namespace carom::step {

/// A place where two shapes touch, or will if they close a little more.
struct ContactPoint {
    Vec3 on_a;  ///< on a's core, from its centre of mass and in its own axes
    Vec3 on_b;
    double force = 0;  ///< along the normal, when last solved; the next solve starts from it
    Vec3 friction;     ///< the tangential force on b, likewise
};

/// The few points that stand for all of a contact: a face needs four, an edge two.
struct Manifold {
    static constexpr int capacity = 4;

    int count = 0;
    std::uint32_t watched = 0;  ///< a bit for each point of a lasting contact that has yet to land
    double approach_speed = 0;  ///< with which a lasting contact began
    std::array<ContactPoint, capacity> points;

    [[nodiscard]] std::span<ContactPoint> used() { return {points.data(), std::size_t(count)}; }
    [[nodiscard]] double force() const {
        double sum = 0;
        for (int index = 0; index < count; ++index) sum += points[index].force;
        return sum;
    }
    void forget_forces() {
        for (ContactPoint& point : used()) point = {point.on_a, point.on_b};
    }
};

/// A contact point as it is at one instant, in the world's axes.
struct Touch {
    Vec3 normal;  ///< from a to b
    Vec3 arm_a;   ///< from a's centre of mass to its surface
    Vec3 arm_b;
    double gap = 0;
};

/// Finds the points anew. Each old point leaves its force to the nearest new one.
void rebuild(Manifold& manifold, const Facing& facing, const Gap& gap);

/// Follows a point as its shapes move. `normal` is the one with which it was found. The error is
/// of second order in the motion since then.
[[nodiscard]] inline Touch touch_of(const ContactPoint& point, const Facing& facing, Vec3 normal) {
    const Vec3 core_a = facing.rotation_a * point.on_a;
    if (facing.b.form == Form::bowl) {
        const Vec3 out = core_a - facing.offset;
        if (out != Vec3{}) normal = unit(out);
        return {normal, core_a + facing.a.rounding * normal, facing.b.radius * normal,
                facing.b.radius - facing.a.rounding - length(out)};
    }
    const Vec3 arm_a = core_a + facing.a.rounding * normal;
    const Vec3 arm_b = facing.rotation_b * point.on_b - facing.b.rounding * normal;
    return {normal, arm_a, arm_b, dot(normal, facing.offset + arm_b - arm_a)};
}

}  // namespace carom::step
