#pragma once

#include <memory>
#include <span>

#include "carom/engine/solver.hpp"

namespace carom {

/// Runs scenes from start to end: actions at their times, frames for the observers, a summary.
/// It keeps its solver between runs, so a batch of small scenes does not allocate for each.
class Simulation {
public:
    explicit Simulation(int threads = 1) : threads_(threads) {}

    /// Throws RunError if the run cannot finish.
    Summary run(const Scene& scene, std::span<Observer* const> observers = {});

    /// The end of the last run, valid while its scene lives.
    [[nodiscard]] const Snapshot& state() const { return *solver_; }

private:
    int threads_;
    SolverKind kind_ = SolverKind::automatic;
    std::unique_ptr<Solver> solver_;
};

}  // namespace carom
