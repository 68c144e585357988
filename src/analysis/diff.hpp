#pragma once

#include <optional>
#include <string>
#include <vector>

#include "carom/analysis/diff_input.hpp"
#include "carom/io/output/row_writer.hpp"

namespace carom {

/// Named after the options of `carom diff`.
struct DiffOptions {
    Tolerances tolerances;
    std::vector<std::string> fields;  ///< columns, or groups such as `position`; empty: all
    double until = infinity;
    bool common_times = false;
    bool allows_idle_bounds = false;  ///< for fields that these two files do not share
    OutputFile* errors = nullptr;     ///< gets the error against time
    Format errors_format = Format::csv;
};

struct DiffResult {
    struct Part {
        RowKind kind;
        std::vector<std::string> compared{};  ///< columns
        Findings findings{};
    };

    std::vector<Part> parts;         ///< two baselines have two
    std::vector<std::string> notes;  ///< of columns that only one side has

    [[nodiscard]] bool differs() const;

    /// The verdict, and where the sides first differ and by how much at most.
    [[nodiscard]] std::vector<std::string> lines() const;
};

/// Compares two trajectories, logs, tables of totals or baselines as they stream in. Throws
/// InputError if they cannot be read or have nothing to compare.
[[nodiscard]] DiffResult diff(DiffInput& expected, DiffInput& got, const DiffOptions& options);

}  // namespace carom
