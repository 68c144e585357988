#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "carom/engine/step/narrow_phase/gap.hpp"
#include "carom/engine/step/narrow_phase/outline.hpp"
#include "carom/engine/step/narrow_phase/point_array.hpp"

namespace carom::step {

/// What the points of a convex pair share, and each point of a concave pair has for itself.
struct Facing {
    Vec3 normal;  ///< from a to b, as it was found
    double rounding_a = 0;
    double rounding_b = 0;
    double gap = 0;  ///< likewise
    int patch = 0;   ///< the points of a patch face alike, and stand together in their manifold
    Vec3 torque;     ///< as a manifold's, kept by the first point of each patch
};

/// What a manifold of concave shapes has besides. They may touch in several patches at once.
struct Patchwork {
    std::vector<Facing> facings;  ///< by point
    Mat3 rotation_a;              ///< when they were found
    Mat3 rotation_b;
    double reach = 0;  ///< the gap up to which it has all that a heap needs; 0 if it has not
};

/// A place where two shapes touch, or will if they close a little more.
struct ContactPoint {
    Vec3 on_a;  ///< on a's core, from its centre of mass and in its own axes
    Vec3 on_b;
    double force = 0;  ///< along the normal, when last solved; it warm-starts the next solve
    Vec3 friction;     ///< the tangential force on b, likewise
    Facing* facing = nullptr;  ///< in the manifold's patchwork, if it has one

    void forget_force() {
        force = 0;
        friction = {};
    }
};

/// The few points that stand for all of a contact: a face needs four, an edge two.
struct Manifold {
    static constexpr int capacity = points_per_face;
    static constexpr int most_patches = 7;  ///< so that a mask of 32 bits holds all their points
    static constexpr int most_points = most_patches * capacity;

    int count = 0;
    std::uint32_t watched = 0;  ///< a bit for each point of a lasting contact that has yet to land
    bool absorbs = false;       ///< what closes now is no impact, and is left to the contact solver
    bool slips = false;         ///< in this interval, so that friction takes energy
    bool lands = false;         ///< a point begins to bear in this interval, which takes energy too
    double approach_speed = 0;  ///< with which a lasting contact began
    double pace = 0;            ///< the most radians or sizes that it has lately moved in unit time
    Vec3 torque;                ///< on b, from rolling and spinning friction
    std::unique_ptr<Patchwork> patchwork;
    PointArray<ContactPoint> points;

    [[nodiscard]] std::span<ContactPoint> used() { return {points.data(), std::size_t(count)}; }
    [[nodiscard]] std::span<const ContactPoint> used() const {
        return {points.data(), std::size_t(count)};
    }

    /// The patch of the point at `place`, and the torque that goes with it.
    [[nodiscard]] int patch_of(int place) const {
        return patchwork ? points[place].facing->patch : 0;
    }
    [[nodiscard]] Vec3& torque_of(int place) {
        if (!patchwork) return torque;
        while (place > 0 && patch_of(place - 1) == patch_of(place)) --place;
        return points[place].facing->torque;
    }

    [[nodiscard]] double force() const {
        double sum = 0;
        for (int index = 0; index < count; ++index) sum += points[index].force;
        return sum;
    }
    void forget_forces() {
        for (ContactPoint& point : used()) {
            point.forget_force();
            if (point.facing != nullptr) point.facing->torque = {};
        }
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

/// All that could be contact points of two convex shapes, valid until this thread next finds any.
[[nodiscard]] std::span<const Candidate> candidates_of(const PosedPair& shapes, const Gap& gap);

/// Finds the points anew. Each old point leaves its force to the nearest new one.
void rebuild(Manifold& manifold, const PosedPair& shapes, const Gap& gap);

/// A manifold's points in a later pose, where they have rolled or slid to.
struct FollowedPoints {
    PointArray<WorldPoint> points;
    double travel = 0;  ///< the farthest that one has rolled along a curve
};

/// Unlike `world_point`, this measures the shapes again. `normal` is the manifold's, and `moved`
/// how far the shapes have turned and shifted since, in radians and sizes.
[[nodiscard]] FollowedPoints follow(const Manifold& manifold, const PosedPair& later, Vec3 normal,
                                    double moved);

[[nodiscard]] inline WorldPoint world_point(const ContactPoint& point, const PosedPair& shapes,
                                            Vec3 normal, double rounding_a, double rounding_b) {
    const Vec3 arm_a = shapes.rotation_a * point.on_a + rounding_a * normal;
    const Vec3 arm_b = shapes.rotation_b * point.on_b - rounding_b * normal;
    return {normal, arm_a, arm_b, dot(normal, shapes.offset + arm_b - arm_a)};
}

/// Carries a point along with its shapes. `normal` is the one with which it was found. The error is
/// of second order in the motion since then.
[[nodiscard]] inline WorldPoint world_point(const ContactPoint& point, const PosedPair& shapes,
                                            Vec3 normal) {
    if (const Facing* own = point.facing)
        return world_point(point, shapes, own->normal, own->rounding_a, own->rounding_b);
    if (shapes.b.type == ShapeType::circle) {
        const Vec3 core_a = shapes.rotation_a * point.on_a;
        const Vec3 out = core_a - shapes.offset;
        if (out != Vec3{}) normal = unit(out);
        return {normal, core_a + shapes.a.rounding * normal, shapes.b.radius * normal,
                shapes.b.radius - shapes.a.rounding - length(out)};
    }
    return world_point(point, shapes, normal, shapes.a.rounding, shapes.b.rounding);
}

}  // namespace carom::step
