#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "carom/io/output/row_writer.hpp"

namespace carom {

/// The error of a comparison against time. A row has `t`, the largest `error` at that time, the
/// largest in each field, and how many rows are `unpaired`.
class ErrorTable {
public:
    /// `columns` are those that are compared.
    ErrorTable(OutputFile& file, Format format, const std::vector<std::string>& columns);

    /// As a Comparison gives them.
    void add(double time, std::span<const double> errors);

    /// The file is still to be committed.
    void finish();

private:
    [[nodiscard]] std::vector<std::string> lay_out(const std::vector<std::string>& columns);
    void end_row();

    std::vector<std::optional<std::size_t>> places_;  ///< of each column, in `largest_`
    std::vector<std::optional<double>> largest_;      ///< of all, and then of each field
    RowWriter writer_;
    std::optional<double> time_;
    std::uint64_t unpaired_ = 0;
};

}  // namespace carom
