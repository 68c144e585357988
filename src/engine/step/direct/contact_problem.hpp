#pragma once

#include <memory>
#include <span>
#include <vector>

#include "carom/engine/step/direct/block_cholesky.hpp"
#include "carom/engine/step/direct/constraint.hpp"

namespace carom::step {

/// Finds the impulses that meet a set of constraints, to a tolerance.
///
/// Gauss-Seidel needs as many passes as the square of a stack's height, and its answer depends on
/// the order of the contacts. This is the augmented Lagrangian method instead (Alart and Curnier
/// 1991). With impulses p, speeds u, a penalty r and the projection P onto what each constraint
/// allows, one update finds the change of velocities x for which
///
///     x = J^T (q - p),    q = P(p - r (u + J x)),
///
/// and takes q for p. While the limits of friction are held, that is the minimum of a convex
/// function, which Newton's method with an exact line search always finds; each iteration
/// factorizes I + J^T r P' J, which is as sparse as the contacts are. The limits then follow the
/// normal impulses. Where contacts are redundant, the impulses change no more than they must.
class ContactProblem {
public:
    struct Outcome {
        double error = 0;  ///< the largest speed by which a constraint is missed
        double work = 0;   ///< in the units of tuning::work_per_body
    };

    [[nodiscard]] static std::unique_ptr<ContactProblem> make(int dimensions);

    virtual ~ContactProblem() = default;

    /// Starts anew, with no constraints and no change of velocity. `root_inverse_masses` is by
    /// turn.
    virtual void reset(const Elimination& order, std::span<const double> root_inverse_masses) = 0;

    /// Lets the constraints' impulses act, if their speeds were given without: the warm start.
    virtual void apply_impulses() = 0;

    /// Changes the impulses and speeds. It ends early after `most_iterations` or `most_work`.
    virtual Outcome solve(double tolerance, int most_iterations, double most_work) = 0;

    /// A single update, which stays modest even if the constraints contradict each other.
    virtual Outcome relax(double tolerance) = 0;

    /// What all the impulses so far do to the body with this turn, as the Jacobians measure it.
    [[nodiscard]] virtual Constraint::Jacobian change_of(std::uint32_t turn) const = 0;

    std::vector<Constraint> constraints;
};

/// The work of a product of two blocks, in the same units.
[[nodiscard]] constexpr double work_per_product(int dimensions) {
    return dimensions == 2 ? 0.2 : 1;
}

}  // namespace carom::step
