#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "carom/geometry/composite.hpp"
#include "carom/geometry/convex.hpp"
#include "carom/geometry/shape.hpp"

namespace carom {

/// The shape and mass distribution of a body that is not a ball, in the shape's own frame.
struct Solid {
    Solid(Shape written, Vec3 scale_by_axis, int dimensions);

    Shape shape;    ///< as written
    Vec3 scale;     ///< along each local axis
    Convex convex;  ///< the shape, scaled; for one that is not convex, only a box that holds it

    /// What it collides with, beside any meshes of `composite`. A convex shape is one part.
    std::vector<ConvexPart> parts;

    double volume = 0;  ///< the area in 2D; 0 for a shape without thickness
    Vec3 center;        ///< of mass
    double radius = 0;  ///< of the sphere about `center` that holds it; 0 for a point

    Mat3 inertia;  ///< about `center`, per unit of mass; in 2D the moment is `.z.z`

    /// Zero about any axis that the body cannot be turned about: x and y in 2D, the length of a
    /// line, and every axis of a point.
    Mat3 inverse_inertia;

    /// A compound, polygon or mesh, scaled; null for a convex shape.
    std::shared_ptr<const Composite> composite;

    /// What the densities of its parts make it weigh, if any has one.
    [[nodiscard]] std::optional<double> mass_of_parts() const {
        return composite ? composite->mass() : std::nullopt;
    }

    // These are as for Convex, and exact for any shape.
    [[nodiscard]] Vec3 support(Vec3 direction) const;
    [[nodiscard]] double bounding_radius(Vec3 about = {}) const;
    [[nodiscard]] BoundingBox bounding_box(const Pose& pose = {}) const;
};

}  // namespace carom
