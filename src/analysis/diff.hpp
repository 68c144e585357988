#pragma once

#include <optional>
#include <string>
#include <vector>

#include "carom/analysis/findings.hpp"
#include "carom/analysis/tolerance.hpp"
#include "carom/io/table/table_reader.hpp"
#include "carom/math/constants.hpp"

namespace carom {

struct DiffOptions {
    Tolerance tolerance;
    std::optional<double> time_tolerance;  ///< absent: times agree as other numbers do
    std::vector<std::string> fields;       ///< columns, or groups such as `position`; empty: all
    double until = infinity;
};

struct DiffResult {
    Findings findings;
    bool is_log = false;
    std::vector<std::string> compared;  ///< columns
    std::vector<std::string> notes;     ///< of columns that only one table has
};

/// Compares two trajectories, logs or tables of totals in constant memory. Throws InputError if
/// they cannot be read or have nothing to compare.
[[nodiscard]] DiffResult diff_tables(TableReader& expected, TableReader& got,
                                     const DiffOptions& options);

}  // namespace carom
