#pragma once

#include <vector>

#include "carom/geometry/convex.hpp"
#include "carom/geometry/shape.hpp"

namespace carom {

/// A convex shape, placed in the frame of the body that it is part of.
struct ConvexPart {
    Convex convex;
    Pose pose;
};

/// The shape and mass distribution of a body that is not a ball, in the shape's own frame.
struct Solid {
    Solid(Shape written, Vec3 scale_by_axis, int dimensions);

    Shape shape;    ///< as written
    Vec3 scale;     ///< along each local axis
    Convex convex;  ///< the shape, scaled

    std::vector<ConvexPart> parts;  ///< what it collides with; a convex shape is one part

    double volume = 0;  ///< the area in 2D; 0 for a shape without thickness
    Vec3 center;        ///< of mass
    double radius = 0;  ///< of the sphere about `center` that holds it; 0 for a point

    Mat3 inertia;  ///< about `center`, per unit of mass; in 2D the moment is `.z.z`

    /// Zero about any axis that the body cannot be turned about: x and y in 2D, the length of a
    /// line, and every axis of a point.
    Mat3 inverse_inertia;
};

}  // namespace carom
