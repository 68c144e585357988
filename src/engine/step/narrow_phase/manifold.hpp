#pragma once

#include <array>
#include <span>

#include "carom/engine/step/narrow_phase/gap.hpp"

namespace carom::step {

/// A place where two shapes touch, or will if they close a little more.
struct ContactPoint {
    Vec3 on_a;  ///< on a's core, from its centre of mass and in its own axes
    Vec3 on_b;
    double force = 0;  ///< along the normal, when last solved; it warm-starts the next solve
    Vec3 friction;     ///< the tangential force on b, likewise
};

/// The few points that stand for all of a contact: a face needs four, an edge two.
struct Manifold {
    static constexpr int capacity = 4;

    int count = 0;
    std::uint32_t watched = 0;  ///< a bit for each point of a lasting contact that has yet to land
    bool absorbs = false;       ///< what closes now is no impact, and is left to the contact solver
    bool slips = false;         ///< in this interval, so that friction takes energy
    bool lands = false;         ///< a point begins to bear in this interval, which takes energy too
    double approach_speed = 0;  ///< with which a lasting contact began
    double pace = 0;            ///< the most radians or sizes that it has lately moved in unit time
    Vec3 torque;                ///< on b, from rolling and spinning friction
    std::array<ContactPoint, capacity> points;

    [[nodiscard]] std::span<ContactPoint> used() { return {points.data(), std::size_t(count)}; }
    [[nodiscard]] double force() const {
        double sum = 0;
        for (int index = 0; index < count; ++index) sum += points[index].force;
        return sum;
    }
    void forget_forces() {
        for (ContactPoint& point : used()) point = {point.on_a, point.on_b};
        torque = {};
    }
};

/// A contact point as it is at one instant, in the world's axes.
struct WorldPoint {
    Vec3 normal;  ///< from a to b
    Vec3 arm_a;   ///< from a's centre of mass to its surface
    Vec3 arm_b;
    double gap = 0;
};

/// Finds the points anew. Each old point leaves its force to the nearest new one.
void rebuild(Manifold& manifold, const PosedPair& shapes, const Gap& gap);

/// A manifold's points in a later pose, where they have rolled or slid to.
struct FollowedPoints {
    std::array<WorldPoint, Manifold::capacity> points;
    std::array<double, Manifold::capacity> travel{};  ///< how far each has rolled along a curve
};

/// Unlike `world_point`, this measures the shapes again. `normal` is the manifold's, and `moved`
/// how far the shapes have turned and shifted since, in radians and sizes.
[[nodiscard]] FollowedPoints follow(const Manifold& manifold, const PosedPair& later, Vec3 normal,
                                    double moved);

/// Carries a point along with its shapes. `normal` is the one with which it was found. The error is
/// of second order in the motion since then.
[[nodiscard]] inline WorldPoint world_point(const ContactPoint& point, const PosedPair& shapes,
                                            Vec3 normal) {
    const Vec3 core_a = shapes.rotation_a * point.on_a;
    if (shapes.b.type == ShapeType::circle) {
        const Vec3 out = core_a - shapes.offset;
        if (out != Vec3{}) normal = unit(out);
        return {normal, core_a + shapes.a.rounding * normal, shapes.b.radius * normal,
                shapes.b.radius - shapes.a.rounding - length(out)};
    }
    const Vec3 arm_a = core_a + shapes.a.rounding * normal;
    const Vec3 arm_b = shapes.rotation_b * point.on_b - shapes.b.rounding * normal;
    return {normal, arm_a, arm_b, dot(normal, shapes.offset + arm_b - arm_a)};
}

}  // namespace carom::step
