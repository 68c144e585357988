#pragma once

#include <memory>

#include "carom/engine/solver.hpp"

namespace carom {

/// The switches are for benchmarks and tests; a scenario cannot reach them.
struct StepOptions {
    int threads = 1;
    bool sleep = true;

    /// Elastic balls with no force on them never come into lasting contact, so the steps have
    /// nothing to do but find impacts. The event solver's calendar finds the same ones faster.
    bool calendar_for_gases = true;
};

/// The fixed-timestep solver, for bodies of any shape. docs/solvers.md describes it.
[[nodiscard]] std::unique_ptr<Solver> make_step_solver(const StepOptions& options);

[[nodiscard]] inline std::unique_ptr<Solver> make_step_solver(int threads) {
    return make_step_solver(StepOptions{.threads = threads});
}

}  // namespace carom
