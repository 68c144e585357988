#pragma once

#include <vector>

#include "carom/cli/command.hpp"
#include "carom/io/output/output_file.hpp"
#include "carom/io/scenario/load.hpp"

/// The options of every command that simulates.
namespace carom::cli {

/// A command's own options, followed by --solver, --timestep, --set, --threads and the like.
[[nodiscard]] std::vector<Option> with_simulation_options(std::vector<Option> own);

/// The changes to the scenario that the options ask for: first each --set, then the others.
[[nodiscard]] std::vector<Override> overrides_of(const Arguments& arguments);

/// The threads that one run may use.
[[nodiscard]] int threads_of(const Arguments& arguments);

/// The value of --jobs, or the number of processors.
[[nodiscard]] int jobs_of(const Arguments& arguments);

/// For `refuse_clashes`.
[[nodiscard]] std::vector<FileUse> files_read_by(const LoadedScenario& scenario);

}  // namespace carom::cli
