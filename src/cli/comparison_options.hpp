#pragma once

#include <vector>

#include "carom/analysis/diff.hpp"
#include "carom/cli/command.hpp"

namespace carom::cli {

/// The options that say which rows and columns of two tables are compared.
[[nodiscard]] std::vector<Option> row_and_column_options();

/// From those options, and from `--abs` and `--rel`.
[[nodiscard]] DiffOptions diff_options_of(const Arguments& arguments);

/// What `--abs` or `--rel` gives for all fields at once.
[[nodiscard]] std::optional<double> general_bound(const Arguments& arguments,
                                                  std::string_view option);

}  // namespace carom::cli
