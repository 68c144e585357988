#pragma once

#include <string>

#include "carom/analysis/sweep/grid.hpp"
#include "carom/model/scenario.hpp"

namespace carom {

/// Twelve letters that tell one sweep from another, on any machine. They depend on what the
/// scenario says, on the varied values, on `rest` and on the revision of the `numerics`, but not
/// on how any of them was written.
[[nodiscard]] std::string sweep_fingerprint(Scenario scenario, const SweepGrid& grid,
                                            const std::string& rest, int numerics);

}  // namespace carom
