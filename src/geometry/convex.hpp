#pragma once

#include <array>
#include <memory>

#include "carom/geometry/mass.hpp"
#include "carom/geometry/polytope.hpp"
#include "carom/geometry/pose.hpp"
#include "carom/geometry/shape.hpp"

namespace carom {

/// The point, segment or polygon of a shape's core that faces some direction.
struct Feature {
    static constexpr int capacity = 16;  ///< larger faces and discs become inscribed polygons

    int count = 0;
    std::array<Vec3, capacity> points;  ///< a polygon's run anticlockwise about `normal`
    Vec3 normal;  ///< the outward unit normal, nearest to the direction, of a plane through them
};

/// A shape made ready for queries. It never changes, is cheap to copy, and may be shared between
/// threads. Points and directions are in the shape's own frame unless a pose is given.
///
/// The shape is a convex core grown by `rounding()` on all sides: a sphere's core is a point and a
/// capsule's a segment, so that their curvature is exact and costs nothing.
class Convex {
public:
    struct Core;  // geometry/shapes/core.hpp

    /// The image of `shape` under the linear `map`, which may scale, shear, mirror or flatten it.
    /// Sizes must be finite and not negative, and a hull needs a point. In 2D, z is dropped: a
    /// cylinder is a rectangle, a cone a triangle, and directions must have z = 0.
    /// Throws std::invalid_argument unless `is_convex(shape)`; Composite takes the others.
    explicit Convex(const Shape& shape, int dimensions = 3, const Mat3& map = identity);

    [[nodiscard]] int dimensions() const { return dimensions_; }
    [[nodiscard]] double rounding() const { return rounding_; }

    /// A point that is farthest along `direction`, which may have any length.
    [[nodiscard]] Vec3 support(Vec3 direction) const;
    [[nodiscard]] Vec3 core_support(Vec3 direction) const;

    /// The face or straight side of the core that faces `direction` most squarely, or the support
    /// point where the core is curved. It always holds a point that is farthest along `direction`.
    [[nodiscard]] Feature feature(Vec3 direction) const;

    /// The core's vertices and faces, or null if it is curved.
    [[nodiscard]] const Polytope* polytope() const;

    /// The radius of a ball about `center` that holds the shape: the least one, unless the shape is
    /// both curved and sheared or unevenly scaled.
    [[nodiscard]] double bounding_radius(Vec3 center = {}) const;

    /// The least box that holds the placed shape.
    [[nodiscard]] BoundingBox bounding_box(const Pose& pose = {}) const;

    [[nodiscard]] MassProperties mass_properties() const;

    [[nodiscard]] const Core& core() const { return *core_; }

private:
    friend class ConvexTriangle;

    Convex() = default;

    std::shared_ptr<const Core> core_;
    double rounding_ = 0;
    int dimensions_ = 3;
};

}  // namespace carom
