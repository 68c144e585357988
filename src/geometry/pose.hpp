#pragma once

#include "carom/math/matrix.hpp"
#include "carom/math/vector.hpp"

namespace carom {

/// Where a shape is: turned about its origin, then moved. In 2D it turns about z only.
struct Pose {
    Vec3 position;
    Mat3 rotation = identity;  ///< orthonormal; `to_matrix` makes one from a quaternion

    [[nodiscard]] constexpr Vec3 to_world(Vec3 point) const { return position + rotation * point; }
    [[nodiscard]] constexpr Vec3 to_local(Vec3 point) const {
        return transpose_times(rotation, point - position);
    }
};

/// The pose `b`, as it is seen from the frame of `a`.
constexpr Pose relative(const Pose& a, const Pose& b) {
    return {a.to_local(b.position), transpose(a.rotation) * b.rotation};
}

/// The pose in the world of what has the pose `inner` in the frame of `outer`.
constexpr Pose composed(const Pose& outer, const Pose& inner) {
    return {outer.to_world(inner.position), outer.rotation * inner.rotation};
}

/// A box along the axes.
struct BoundingBox {
    Vec3 min;
    Vec3 max;
};

/// Boxes that touch overlap.
constexpr bool overlap(const BoundingBox& a, const BoundingBox& b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

}  // namespace carom
