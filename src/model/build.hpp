#pragma once

#include "carom/model/problem.hpp"
#include "carom/model/scenario.hpp"
#include "carom/model/scene.hpp"

namespace carom {

/// Checks a scenario, builds its layouts and its table, and chooses the solver.
/// Throws InputError with every problem found, each with its path into the scenario.
[[nodiscard]] Scene build_scene(const Scenario& scenario);

/// The same, reusing the memory of `scene`. After a throw, `scene` is fit only to be built again.
void build_scene(const Scenario& scenario, Scene& scene);

/// The solver that will run the scenario: the one it names, or the choice of `auto`. It builds
/// nothing and never throws. A sweep asks once and writes the answer into every run's settings.
[[nodiscard]] SolverKind choose_solver(const Scenario& scenario);

/// 2 or 3: `dimensions`, else 3 on a table, else the length of the first vector, else 2.
[[nodiscard]] int dimensions_of(const Scenario& scenario);

}  // namespace carom
