#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/io/output/output_file.hpp"
#include "carom/io/output/value.hpp"
#include "carom/io/text/escape.hpp"

namespace carom {

/// `xyz` is for trajectories alone, and has a writer of its own.
enum class Format : std::uint8_t { csv, json, jsonl, xyz };

/// From "csv", "json", "jsonl" or "xyz" (or "ndjson", "extxyz"), in any case.
[[nodiscard]] std::optional<Format> format_named(std::string_view name);

/// By the extension; CSV where that says nothing, as for "-".
[[nodiscard]] Format format_of_path(std::string_view path);

/// A number with its text. Spelling a number takes most of the time in a row, so one that often
/// comes again, as a velocity between collisions does, is worth keeping.
struct SpeltNumber {
    double value = 0;
    std::array<char, longest_number_text> text{'0'};
    std::uint8_t size = 1;
};

/// Builds the text of one row at a time: a CSV line, or a flat JSON object. Give it a cell for each
/// column, in order. It allocates nothing once it has seen its longest row.
class RowText {
public:
    RowText(Format format, const std::vector<std::string>& columns);

    /// The CSV header, without its newline.
    [[nodiscard]] const std::string& header() const { return header_; }

    void number(double value);

    /// The same, but quicker if `last` holds this value, as it does afterwards.
    void number(double value, SpeltNumber& last);

    void count(std::uint64_t value);
    void text(std::string_view value);

    /// A cell that is already spelt for this format, as a time that many rows share.
    void spelt(std::string_view cell);

    /// Nothing is an empty cell or `null`. In CSV a list is its items with spaces between them.
    void value(const Value& value);

    /// The row, without a newline. It is valid until the next cell, which starts a new row.
    std::string_view finish();

private:
    /// Where the next cell goes, with room for `size` bytes and a closing brace.
    char* start_cell(std::size_t size);

    bool is_csv_;
    std::string header_;
    std::vector<std::string> lead_ins_;  ///< what comes before each cell
    std::vector<char> row_;
    std::size_t row_size_ = 0;
    std::string cell_;
    std::size_t column_ = 0;
};

/// Streams rows to a file as CSV, a JSON array or JSON Lines.
class RowWriter : public RowText {
public:
    RowWriter(OutputFile& file, Format format, const std::vector<std::string>& columns);

    /// Writes the cells given since the last row.
    void end_row() { write_row(finish()); }

    /// Writes a row that another RowText of the same format and columns has built.
    void write_row(std::string_view row);

    /// Ends the table. The file is still to be committed.
    void end_table();

private:
    OutputFile& file_;
    Format format_;
    bool has_rows_ = false;
};

}  // namespace carom
