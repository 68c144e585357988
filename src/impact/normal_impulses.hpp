#pragma once

#include <span>
#include <vector>

#include "carom/impact/active_set.hpp"
#include "carom/impact/contact_system.hpp"
#include "carom/impact/projected_gradients.hpp"

namespace carom {

/// Finds the impulses p >= 0 that slow each contact of a group by at least a wanted amount, with
/// the least change of velocities in the measure of kinetic energy: p minimises p.Ap/2 - wanted.p.
///
/// Where contacts are redundant, as in a rack, many p give those velocities. It takes the shortest,
/// which has every symmetry of the cluster.
class NormalImpulses {
public:
    /// `closing_speed` is the speed below which a contact does not count as closing. Returns false
    /// if the work was cut short.
    bool solve(ContactSystem& system, ContactGroup group, std::span<const double> wanted,
               double closing_speed, std::span<double> impulses);

    /// What has been spent so far on groups too large to factorise.
    [[nodiscard]] std::uint64_t iterative_work() const { return sparse_.work(); }

private:
    bool solve_dense(ContactSystem& system, ContactGroup group, std::span<const double> wanted,
                     double closing_speed, std::span<double> impulses);
    void shorten(std::span<double> impulses);

    ActiveSet dense_;
    ActiveSet nearest_;
    ProjectedGradients sparse_;
    std::vector<double> null_space_;
    std::vector<double> shortest_;
    std::vector<double> shortfalls_;
    std::vector<double> multipliers_;
};

}  // namespace carom
