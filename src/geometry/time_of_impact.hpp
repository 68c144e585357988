#pragma once

#include <optional>

#include "carom/geometry/query.hpp"

namespace carom {

/// A shape's motion at constant velocity and spin.
struct Screw {
    Pose start;
    Vec3 velocity;  ///< of the pivot
    Vec3 spin;      ///< rad per unit of time, about the world's axes
    Vec3 pivot;     ///< the point that it turns about, in the shape's own frame

    [[nodiscard]] Pose at(double time) const;
};

struct FirstTouch {
    double time = 0;
    Separation separation;  ///< at `time`
    bool converged = true;  ///< if not, the search gave up: all it knows is that none is earlier
};

/// The first time in [0, duration] at which the shapes are within `gap` of each other, or nothing
/// if they never are. It is 0 if they start so. The search only takes steps that are proved safe,
/// so it cannot pass through a thin or fast shape.
[[nodiscard]] std::optional<FirstTouch> time_of_impact(const Convex& a, const Screw& motion_a,
                                                       const Convex& b, const Screw& motion_b,
                                                       double duration, double gap = 0);

}  // namespace carom
