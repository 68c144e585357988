#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/io/table/table_lines.hpp"

namespace carom {

/// One format behind a TableReader, which describes the members.
class RowSource {
public:
    explicit RowSource(std::string name) : name_(std::move(name)) {}
    RowSource(const RowSource&) = delete;
    RowSource& operator=(const RowSource&) = delete;
    virtual ~RowSource() = default;

    [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
    [[nodiscard]] std::size_t line() const { return line_; }
    [[nodiscard]] bool counts_frames() const { return counts_frames_; }
    [[nodiscard]] virtual std::optional<std::uint64_t> frame() const { return std::nullopt; }

    virtual bool next() = 0;
    virtual std::string_view text(std::size_t column) = 0;
    virtual std::optional<double> as_number(std::size_t column) = 0;

    /// Throws an InputError that points at the current line and, if one is named, a column.
    [[noreturn]] void refuse(std::string message, std::string column = {}) const;

protected:
    /// Refuses a second column of the same name.
    void add_column(std::string_view heading, bool keeps_spelling = false);

    /// Once all are added: `frame` stands in for a missing `t`, and `particle` for a missing `id`.
    void adopt_tracking_columns();

    std::vector<std::string> columns_;
    std::size_t line_ = 0;
    bool counts_frames_ = false;

private:
    std::string name_;
};

/// A heading as carom would spell it: `Time (s)` is `t`, and `V_x` is `vx`.
[[nodiscard]] std::string column_named(std::string_view heading);

/// Whether carom writes such a column.
[[nodiscard]] bool is_known_column(std::string_view column);

/// Whether a heading, however it is spelt, is one of those or stands in for one.
[[nodiscard]] bool is_known_heading(std::string_view heading);

/// How to know the header of a CSV file. By default it names two of carom's columns.
struct CsvHeadings {
    bool (*is_known)(std::string_view cell) = is_known_heading;
    std::size_t least_known = 2;
    bool keeps_spelling = false;
    const char* wanted = "column names such as t,id,x,y";  ///< for the message if there is none
};

[[nodiscard]] bool is_csv_header(std::string_view line);
[[nodiscard]] std::unique_ptr<RowSource> csv_rows(TableLines lines, CsvHeadings headings = {});

[[nodiscard]] std::unique_ptr<RowSource> json_rows(TextSource& source);

[[nodiscard]] bool starts_as_xyz(TableLines& lines);
[[nodiscard]] std::unique_ptr<RowSource> xyz_rows(TableLines lines);

[[nodiscard]] bool starts_as_lammps_dump(TableLines& lines);
[[nodiscard]] std::unique_ptr<RowSource> lammps_rows(TableLines lines);

}  // namespace carom
