#pragma once

#include <span>

#include "carom/geometry/pose.hpp"
#include "carom/math/constants.hpp"

/// The arithmetic of bounding boxes.
namespace carom {

/// It overlaps nothing, and adds nothing to a box that it is merged with.
inline constexpr BoundingBox empty_box{{infinity, infinity, infinity},
                                       {-infinity, -infinity, -infinity}};

constexpr Vec3 center_of(const BoundingBox& box) { return (box.min + box.max) / 2; }
constexpr Vec3 half_size_of(const BoundingBox& box) { return (box.max - box.min) / 2; }

constexpr BoundingBox merged(const BoundingBox& a, const BoundingBox& b) {
    return {min_by_axis(a.min, b.min), max_by_axis(a.max, b.max)};
}

constexpr BoundingBox grown(const BoundingBox& box, double margin) {
    return {box.min - Vec3{margin, margin, margin}, box.max + Vec3{margin, margin, margin}};
}

constexpr bool contains(const BoundingBox& box, const BoundingBox& inner) {
    return min_by_axis(box.min, inner.min) == box.min && max_by_axis(box.max, inner.max) == box.max;
}

constexpr BoundingBox box_around(std::span<const Vec3> points) {
    BoundingBox box = empty_box;
    for (const Vec3& point : points) box = merged(box, {point, point});
    return box;
}

/// A corner that is farthest along `direction`.
constexpr Vec3 corner_towards(const BoundingBox& box, Vec3 direction) {
    return {direction.x > 0 ? box.max.x : box.min.x, direction.y > 0 ? box.max.y : box.min.y,
            direction.z > 0 ? box.max.z : box.min.z};
}

/// How far a box with this half size reaches from its centre along `direction`, in units of that.
inline double reach_along(Vec3 half_size, Vec3 direction) {
    return half_size.x * std::abs(direction.x) + half_size.y * std::abs(direction.y) +
           half_size.z * std::abs(direction.z);
}

/// The least box along the axes that holds `box` once it is placed.
inline BoundingBox placed(const BoundingBox& box, const Pose& pose) {
    const Vec3 center = pose.to_world(center_of(box));
    const Vec3 half = half_size_of(box);
    const Vec3 reach{reach_along(half, pose.rotation.x), reach_along(half, pose.rotation.y),
                     reach_along(half, pose.rotation.z)};
    return {center - reach, center + reach};
}

/// The distance between two boxes; 0 if they overlap.
inline double gap_between(const BoundingBox& a, const BoundingBox& b) {
    return length(max_by_axis({}, max_by_axis(a.min - b.max, b.min - a.max)));
}

inline double gap_between(const BoundingBox& box, Vec3 point) {
    return gap_between(box, BoundingBox{point, point});
}

/// No more, to within rounding, than the distance between `a` and `b` placed in the frame of `a`.
inline double gap_between(const BoundingBox& a, const BoundingBox& b, const Pose& b_in_a) {
    return std::max(gap_between(a, placed(b, b_in_a)),
                    gap_between(b, placed(a, relative(b_in_a, Pose{}))));
}

}  // namespace carom
