#pragma once

#include <vector>

#include "carom/analysis/sweep/sweep.hpp"
#include "carom/cli/command.hpp"

namespace carom::cli {

/// The options with which a sweep keeps files of each run, or verifies it.
[[nodiscard]] std::vector<Option> each_run_options();

/// Does for each run what those options ask; empty if there are none. Throws InputError if they
/// could not work for any run.
[[nodiscard]] PerformRun each_run(const Arguments& arguments, const LoadedScenario& reference);

}  // namespace carom::cli
