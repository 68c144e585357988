#pragma once

#include <span>
#include <vector>

#include "carom/impact/contact_system.hpp"

namespace carom {

/// Applies the tangential impulses that remove the most energy from a group of contacts, while each
/// stays within the friction coefficient times its contact's normal impulse.
///
/// The problem is convex, so the velocities are unique. Each contact in turn moves towards its own
/// optimum (projected Gauss-Seidel) until none changes. For balls that step is exact, and a lone
/// contact gets min(mu J, slip / k) against the slip, with k = 3.5 / m for spheres.
class FrictionImpulses {
public:
    struct Outcome {
        double lost = 0;        ///< the energy that friction took
        bool converged = true;  ///< or else the sweeps ran out
    };

    /// The system's selected locks hold throughout.
    Outcome apply(ContactSystem& system, ContactGroup group,
                  std::span<const double> normal_impulses, double closing_speed);

private:
    struct Row {
        ImpactContact* contact;
        double limit;     ///< on the length of the impulse
        double mobility;  ///< the most slip that a unit impulse removes, in any direction
        Vec3 first_slip;
        Vec3 impulse;
    };

    std::vector<Row> rows_;
};

}  // namespace carom
