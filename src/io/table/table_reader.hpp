#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/io/text/text_source.hpp"

namespace carom {

class RowSource;

/// Streams a trajectory, collision log or totals from CSV, JSON, JSON Lines, XYZ or a LAMMPS dump,
/// told apart by their content. docs/regression.md lists what is understood.
/// Every fault throws InputError with the file and the line.
class TableReader {
public:
    /// "-" is standard input.
    explicit TableReader(const std::string& path);

    /// Reads `bytes` in place of a file's.
    TableReader(std::string name, std::string bytes);

    explicit TableReader(std::unique_ptr<TextSource> text);

    TableReader(const TableReader&) = delete;
    TableReader& operator=(const TableReader&) = delete;
    ~TableReader();

    [[nodiscard]] const std::string& name() const { return text_->name(); }

    /// The names as carom spells them: trimmed and in lower case, and `t` for `time`. An empty JSON
    /// table has none.
    [[nodiscard]] const std::vector<std::string>& columns() const;
    [[nodiscard]] std::optional<std::size_t> find_column(std::string_view column) const;

    /// The same for a column that must be there.
    [[nodiscard]] std::size_t require_column(std::string_view column) const;

    /// Whether the file has no times, so that `t` is the number of a frame or of a step.
    [[nodiscard]] bool counts_frames() const;

    /// Moves to the next row, if there is one.
    bool next();

    /// Where the current row starts, from 1.
    [[nodiscard]] std::size_t line() const;

    /// Which frame holds the current row, from 0, in a format that sets its frames apart.
    [[nodiscard]] std::optional<std::uint64_t> frame() const;

    /// A cell as it was before it was quoted or guarded; empty if it is blank, null or absent.
    [[nodiscard]] std::string_view text(std::size_t column) const;

    /// Absent if the cell is not a number. "nan" and "inf" are numbers here.
    [[nodiscard]] std::optional<double> as_number(std::size_t column) const;

    /// A cell that must be a finite number.
    [[nodiscard]] double number(std::size_t column) const;

    /// Throws an InputError that points at a cell of the current row.
    [[noreturn]] void refuse(std::size_t column, std::string message) const;

private:
    std::unique_ptr<TextSource> text_;
    std::unique_ptr<RowSource> rows_;
};

}  // namespace carom
