#pragma once

#include <memory>

#include "carom/engine/solver.hpp"

namespace carom {

struct StepOptions {
    int threads = 1;

    /// Moves every island as a heap, so that tests can hold the two algorithms to one law. A
    /// scenario cannot reach it.
    bool always_substep = false;

    /// Packs every heap anew at each step, as a slow twin for mending. Likewise for tests alone.
    bool always_repack = false;
};

/// The fixed-timestep solver, for bodies of any shape. docs/solvers.md describes it, and
/// continuous.hpp its stages.
[[nodiscard]] std::unique_ptr<Solver> make_step_solver(const StepOptions& options);

}  // namespace carom
