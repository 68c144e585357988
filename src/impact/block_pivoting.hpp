#pragma once

#include <span>
#include <vector>

#include "carom/impact/contact_system.hpp"

namespace carom {

/// Minimises x.(A + S)x/2 - b.x over x >= 0 for a sparse A, where S is a small share, the
/// softness, of A's diagonal. That makes the answer unique where contacts are redundant.
///
/// It is block principal pivoting (Júdice and Pires 1994): solve as if the active contacts were
/// equalities, then release all that pull and take up all that are violated. With every contact
/// active at first, a jam takes a few factorisations.
class BlockPivoting {
public:
    struct Problem {
        ContactGroup group;  ///< in breadth-first order
        std::span<const double> b;
        std::span<const char> may_pull;  ///< contacts exempt from x >= 0; empty for none
        double softness;
        double tolerance;  ///< on b - Ax of a contact that is not active
    };

    void solve(ContactSystem& system, const Problem& problem, std::span<double> x);

    /// Replaces b by the solution of (A + S) x = b on the contacts that `solve` left active, and by
    /// zero on the others.
    void solve_active(std::span<double> values);

private:
    void factorise(const ContactSystem& system, const Problem& problem);

    ContactCholesky factor_;
    std::vector<char> active_;
    std::vector<double> packed_;
    std::vector<double> slowing_;
};

}  // namespace carom
