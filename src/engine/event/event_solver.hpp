#pragma once

#include <memory>

#include "carom/engine/solver.hpp"

namespace carom {

/// The solver for balls that jumps from one exact time of impact to the next.
[[nodiscard]] std::unique_ptr<Solver> make_event_solver();

}  // namespace carom
