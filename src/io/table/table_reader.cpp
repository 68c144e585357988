#include "carom/io/table/table_reader.hpp"

#include <algorithm>
#include <cmath>

#include "carom/io/table/row_source.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

std::string_view without_leading_blanks(std::string_view text) {
    return text.substr(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
}

/// The title of a CSV file may start with a bracket too, but does not go on as a list of objects.
bool starts_as_json(std::string_view text) {
    text = without_leading_blanks(text);
    if (text.starts_with("//") || text.starts_with("/*") || text.starts_with('{')) return true;
    if (!text.starts_with('[')) return false;
    text = without_leading_blanks(text.substr(1));
    return text.empty() || std::string_view("{[]/").find(text[0]) != std::string_view::npos;
}

std::unique_ptr<RowSource> rows_of_text(TextSource& source) {
    const std::string_view start = source.peek();
    if (start.empty())
        throw InputError(Problem{.message = "the file is empty", .file = source.name()});
    if (starts_as_json(start)) return json_rows(source);
    TableLines lines(source);
    if (starts_as_lammps_dump(lines)) return lammps_rows(std::move(lines));
    return starts_as_xyz(lines) ? xyz_rows(std::move(lines)) : csv_rows(std::move(lines));
}

}  // namespace

TableReader::TableReader(const std::string& path)
    : TableReader(std::make_unique<TextSource>(path)) {}

TableReader::TableReader(std::string name, std::string bytes)
    : TableReader(std::make_unique<TextSource>(std::move(name), std::move(bytes))) {}

TableReader::TableReader(std::unique_ptr<TextSource> text)
    : text_(std::move(text)), rows_(rows_of_text(*text_)) {}

TableReader::~TableReader() = default;

const std::vector<std::string>& TableReader::columns() const { return rows_->columns(); }

std::optional<std::size_t> TableReader::find_column(std::string_view column) const {
    const auto found = std::ranges::find(columns(), column);
    if (found == columns().end()) return std::nullopt;
    return found - columns().begin();
}

std::size_t TableReader::require_column(std::string_view column) const {
    if (const auto found = find_column(column)) return *found;
    std::string present;
    for (const std::string& each : columns())
        present += (present.empty() ? "; found " : ", ") + each;
    rows_->refuse("there is no column " + in_quotes(column) + present);
}

bool TableReader::counts_frames() const { return rows_->counts_frames(); }

std::optional<std::uint64_t> TableReader::frame() const { return rows_->frame(); }

bool TableReader::next() { return rows_->next(); }

std::size_t TableReader::line() const { return rows_->line(); }

std::string_view TableReader::text(std::size_t column) const { return rows_->text(column); }

std::optional<double> TableReader::as_number(std::size_t column) const {
    return rows_->as_number(column);
}

double TableReader::number(std::size_t column) const {
    const std::optional<double> value = as_number(column);
    if (value && std::isfinite(*value)) return *value;
    refuse(column, text(column).empty()
                       ? "the number is missing"
                       : "expected a finite number, not " + in_quotes(text(column)));
}

void TableReader::refuse(std::size_t column, std::string message) const {
    rows_->refuse(std::move(message), columns()[column]);
}

}  // namespace carom
