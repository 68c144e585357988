#pragma once

#include <deque>
#include <string>
#include <vector>

#include "carom/analysis/inverse/workers.hpp"
#include "carom/cli/command.hpp"
#include "carom/cli/progress_bar.hpp"
#include "carom/io/output/output_file.hpp"
#include "carom/io/output/row_writer.hpp"

/// What `search` and `fit` have in common.
namespace carom::cli {

/// A command's own options, followed by --jobs, --format, --quiet and those of the simulation.
[[nodiscard]] std::vector<Option> with_inverse_options(std::vector<Option> own);

/// One for each PATH=LOW:HIGH that was given to `option`.
[[nodiscard]] std::vector<inversion::Unknown> unknowns_of(const Arguments& arguments,
                                                          const std::string& option);

/// The scenario at `path`, with the changes that the options ask for. It and the files that it
/// reads are added to `inputs`.
[[nodiscard]] ScenarioFile scenario_of(const Arguments& arguments, const std::string& path,
                                       std::vector<FileUse>& inputs);

/// Of the table on standard output.
[[nodiscard]] Format table_format_of(const Arguments& arguments);

/// From --runs, --jobs and --threads. Progress is shown on `bar`.
[[nodiscard]] inversion::Effort effort_of(const Arguments& arguments, std::uint64_t least_runs,
                                          std::uint64_t usual_runs, ProgressBar& bar);

/// Standard output for the table, and then a file for each of `paths`.
[[nodiscard]] std::deque<OutputFile> open_outputs(std::span<const FileUse> inputs,
                                                  const std::vector<std::string>& paths);

/// Writes the scenario with these values of its unknowns. The file is still to be committed.
void write_scenario(OutputFile& file, const inversion::ParametricScenario& scenario,
                    std::span<const double> values);

/// Prints the warnings about the scene that these values give.
void warn_of_scene(const inversion::ParametricScenario& scenario, std::span<const double> values);

}  // namespace carom::cli
