#pragma once

#include <span>
#include <vector>

#include "carom/impact/contact_system.hpp"

namespace carom {

/// Minimises x.Ax/2 - b.x over x >= 0 for a group of contacts too large to factorise.
///
/// It runs conjugate gradients on the contacts that carry an impulse, and projects or releases
/// others as Dostal's MPRGP does, with the diagonal of A as preconditioner. Every step treats all
/// contacts alike, so a symmetric problem has a symmetric answer.
class ProjectedGradients {
public:
    /// Returns false if it ran out of steps first.
    bool solve(ContactSystem& system, ContactGroup group, std::span<const double> b,
               double tolerance, std::span<double> x);

    /// The steps of all solves so far, each times its contacts.
    [[nodiscard]] std::uint64_t work() const { return work_; }

private:
    /// The gradient's squared length over contacts with an impulse, and over violated ones without.
    struct Residual {
        double free = 0;
        double bound = 0;
        double worst = 0;  ///< the largest error in any closing speed
    };

    [[nodiscard]] Residual measure(std::span<const double> x) const;
    bool descend(ContactSystem& system, ContactGroup group, std::span<double> x);

    std::uint64_t work_ = 0;
    std::vector<double> weights_;     ///< the inverse diagonal of A
    std::vector<double> violations_;  ///< b - Ax
    std::vector<double> direction_;
    std::vector<double> product_;
    std::vector<double> move_;
};

}  // namespace carom
