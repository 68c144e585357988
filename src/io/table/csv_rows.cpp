#include <algorithm>
#include <array>
#include <utility>

#include "carom/io/table/csv_record.hpp"
#include "carom/io/table/local_numbers.hpp"
#include "carom/io/table/row_source.hpp"
#include "carom/io/text/escape.hpp"
#include "carom/io/text/spelling.hpp"

namespace carom {
namespace {

/// Titles, notes and blank lines that may stand above the header.
constexpr std::size_t most_lines_above_header = 100;

/// The cells of `line` if it can be a header: it has enough known names and no number.
/// Prose has blanks too, so where only they separate, most of the words must be such names.
std::optional<CsvRecord> as_header(std::string_view line, const CsvHeadings& headings) {
    constexpr std::size_t longest_header = 1 << 16;
    if (line.size() > longest_header) return std::nullopt;
    if (line.starts_with('#')) line.remove_prefix(1);  // as numpy and gnuplot write one
    for (const char separator : {',', ';', '\t', '|', ' '}) {
        CsvRecord record(separator);
        if (!record.start(line)) continue;
        std::size_t known = 0;
        bool has_number = false;
        for (std::size_t cell = 0; cell < record.size(); ++cell) {
            known += headings.is_known(record[cell]) ? 1 : 0;
            has_number = has_number || LocalNumbers(false).read(record[cell]).number;
        }
        if (known >= headings.least_known && !has_number &&
            (separator != ' ' || 2 * known >= record.size()))
            return record;
    }
    return std::nullopt;
}

/// As `s,-,m,m,m/s,m/s` below a header: no number, and a unit or a dash for none.
bool is_row_of_units(const CsvRecord& record) {
    constexpr std::array<std::string_view, 9> units{"-",  "s",  "sec", "ms",   "m",
                                                    "cm", "mm", "m/s", "rad/s"};
    bool has_unit = false;
    for (std::size_t place = 0; place < record.size(); ++place) {
        std::string_view cell = record[place];
        if (LocalNumbers(false).read(cell).number) return false;
        if (cell.starts_with('(') || cell.starts_with('[')) cell = cell.substr(1, cell.size() - 2);
        has_unit = has_unit || std::ranges::count(units, cell) > 0;
    }
    return has_unit;
}

/// What a spreadsheet puts in a cell whose formula has failed.
bool starts_with_error_value(std::string_view line) {
    constexpr std::array values{"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
    return std::ranges::any_of(values, [&](const char* value) { return line.starts_with(value); });
}

class CsvRows final : public RowSource {
public:
    CsvRows(TableLines lines, const CsvHeadings& headings)
        : RowSource(lines.name()), lines_(std::move(lines)) {
        find_header(headings);
        record_ = CsvRecord(header_.separator());
        numbers_ = LocalNumbers(header_.separator() == ',');
        for (std::size_t cell = 0; cell < header_.size(); ++cell) {
            if (header_[cell].empty()) continue;  // a margin, or the row numbers of pandas and R
            if (cell > 0 && header_[cell] == "frame" && header_[0] == "frame") continue;  // trackpy
            add_column(header_[cell], headings.keeps_spelling);
            cells_.push_back(cell);
        }
        if (!headings.keeps_spelling) adopt_tracking_columns();
    }

    bool next() override {
        while (std::exchange(line_is_waiting_, false) || lines_.read(text_)) {
            line_ = lines_.number();
            if (is_comment()) continue;
            read_record();
            if (record_.is_blank() || repeats_header()) continue;
            if (std::exchange(is_first_row_, false) && is_row_of_units(record_)) continue;
            check_width();
            return true;
        }
        return false;
    }

    std::string_view text(std::size_t column) override {
        return without_formula_guard(record_[cells_[column]]);
    }

    std::optional<double> as_number(std::size_t column) override {
        const auto [number, is_ambiguous] = numbers_.read(text(column));
        if (is_ambiguous) {
            refuse("at " + in_quotes(text(column)) +
                       " it is unclear which mark is the decimal one; save the file with one kind, "
                       "and without separators of thousands",
                   columns_[column]);
        }
        return number;
    }

private:
    /// A note that lists the columns can look like a header, so the last before the data counts.
    void find_header(const CsvHeadings& headings) {
        while (lines_.number() <= most_lines_above_header && lines_.read(text_)) {
            if (auto header = as_header(text_, headings)) {
                header_ = std::move(*header);
                line_ = lines_.number();
            } else if (line_ > 0 && text_.find_first_not_of(" \t\r\n,;") != std::string::npos) {
                line_is_waiting_ = true;
                break;
            }
        }
        if (line_ == 0)
            refuse(std::string("found no header: expected a row of ") + headings.wanted);
    }

    /// An id may begin with # too, but then its row has as many cells as the header.
    bool is_comment() {
        if (!text_.starts_with('#') || starts_with_error_value(text_)) return false;
        const bool starts_with_id = columns_[0] == "id" || columns_[0] == "a" || columns_[0] == "b";
        return !starts_with_id || (record_.start(text_) && record_.size() < header_.size());
    }

    void read_record() {
        for (bool is_whole = record_.start(text_); !is_whole; is_whole = record_.resume(text_)) {
            if (!lines_.read(text_) || record_.bytes() > max_line_bytes) {
                refuse("a quote is never closed; the file may be cut off");
            }
        }
    }

    /// As where files were joined, or a long table was laid out in pages.
    [[nodiscard]] bool repeats_header() const {
        return std::ranges::all_of(
            cells_, [&](std::size_t cell) { return record_[cell] == header_[cell]; });
    }

    void check_width() const {
        std::size_t width = record_.size();
        while (width > header_.size() && record_[width - 1].empty()) --width;
        if (width > cells_.back() && width <= header_.size()) return;
        refuse("the row has " + std::to_string(width) + (width == 1 ? " cell" : " cells") +
               ", but the header has " + std::to_string(cells_.back() + 1) +
               (width < header_.size() ? "; the file may be cut off" : ""));
    }

    TableLines lines_;
    CsvRecord header_{','};
    CsvRecord record_{','};
    LocalNumbers numbers_;
    std::vector<std::size_t> cells_;  ///< of each column
    std::string text_;                ///< the last line read
    bool line_is_waiting_ = false;
    bool is_first_row_ = true;
};

}  // namespace

bool is_csv_header(std::string_view line) { return as_header(line, {}).has_value(); }

std::unique_ptr<RowSource> csv_rows(TableLines lines, CsvHeadings headings) {
    return std::make_unique<CsvRows>(std::move(lines), headings);
}

}  // namespace carom
