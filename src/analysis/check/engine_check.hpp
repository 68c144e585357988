#pragma once

#include "carom/analysis/check/check.hpp"

namespace carom {

/// Gives the scenario at `result.path`, flattened, to the engine of `options`, and holds the
/// trajectory that it prints against carom's. What is wrong with the engine goes into `result`;
/// what is wrong with the scenario or with carom's own run is thrown.
void check_engine(const CheckOptions& options, CheckResult& result);

}  // namespace carom
