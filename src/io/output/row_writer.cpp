#include "carom/io/output/row_writer.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <utility>

#include "carom/io/text/spelling.hpp"

namespace carom {

std::optional<Format> format_named(std::string_view name) {
    if (same_word(name, "csv")) return Format::csv;
    if (same_word(name, "json")) return Format::json;
    if (same_word(name, "jsonl") || same_word(name, "ndjson")) return Format::jsonl;
    if (same_word(name, "xyz") || same_word(name, "extxyz")) return Format::xyz;
    return std::nullopt;
}

Format format_of_path(std::string_view path) {
    const std::size_t dot = path.rfind('.');
    if (dot == std::string_view::npos) return Format::csv;
    return format_named(path.substr(dot + 1)).value_or(Format::csv);
}

RowText::RowText(Format format, const std::vector<std::string>& columns)
    : is_csv_(format == Format::csv) {
    for (const std::string& column : columns) {
        const bool is_first = lead_ins_.empty();
        if (!is_first) header_ += ',';
        append_csv_text(header_, column);
        std::string& lead_in = lead_ins_.emplace_back(!is_first ? "," : is_csv_ ? "" : "{");
        if (!is_csv_) lead_in += json_text(column) + ':';
    }
}

char* RowText::start_cell(std::size_t size) {
    const std::string& lead_in = lead_ins_[column_++];
    const std::size_t needed = row_size_ + lead_in.size() + size + 1;
    if (row_.size() < needed) row_.resize(2 * needed);
    char* place = row_.data() + row_size_;
    row_size_ += lead_in.size();
    if (!is_csv_) return std::copy(lead_in.begin(), lead_in.end(), place);
    *place = ',';  // the first cell writes over it
    return place + lead_in.size();
}

void RowText::number(double value) {
    if (!is_csv_ && !std::isfinite(value)) return spelt("null");
    char* const first = start_cell(longest_number_text);
    row_size_ += spell_number(first, value) - first;
}

void RowText::number(double value, SpeltNumber& last) {
    if (!std::isfinite(value)) return number(value);
    if (value != last.value) {
        last.value = value;
        last.size = spell_number(last.text.data(), value) - last.text.data();
    }
    std::memcpy(start_cell(last.text.size()), last.text.data(), last.text.size());
    row_size_ += last.size;
}

void RowText::count(std::uint64_t value) {
    char* const first = start_cell(longest_number_text);
    row_size_ += std::to_chars(first, first + longest_number_text, value).ptr - first;
}

void RowText::text(std::string_view value) {
    cell_.clear();
    is_csv_ ? append_csv_text(cell_, value) : append_json_text(cell_, value);
    spelt(cell_);
}

void RowText::spelt(std::string_view cell) {
    std::copy(cell.begin(), cell.end(), start_cell(cell.size()));
    row_size_ += cell.size();
}

void RowText::value(const Value& value) {
    if (const auto* one = std::get_if<double>(&value)) return number(*one);
    if (const auto* words = std::get_if<std::string>(&value)) return text(*words);

    cell_.clear();
    std::string items;
    if (const auto* numbers = std::get_if<std::vector<double>>(&value); numbers && is_csv_) {
        for (const double item : *numbers) append_number(items += ' ', item);
    } else if (const auto* ids = std::get_if<std::vector<std::string>>(&value); ids && is_csv_) {
        for (const std::string& item : *ids) items.append(" ").append(item);
    } else if (!is_csv_ || !std::holds_alternative<std::monostate>(value)) {
        append_json(cell_, value);
    }
    if (!items.empty()) append_csv_text(cell_, std::string_view(items).substr(1));
    spelt(cell_);
}

std::string_view RowText::finish() {
    if (!is_csv_) row_[row_size_++] = '}';
    column_ = 0;
    return {row_.data(), std::exchange(row_size_, 0)};
}

RowWriter::RowWriter(OutputFile& file, Format format, const std::vector<std::string>& columns)
    : RowText(format, columns), file_(file), format_(format) {
    if (format == Format::csv) file_.write(header() + '\n');
    if (format == Format::json) file_.write("[");
}

void RowWriter::write_row(std::string_view row) {
    if (format_ == Format::json) file_.write(has_rows_ ? ",\n" : "\n");
    file_.write(row);
    if (format_ != Format::json) file_.write("\n");
    has_rows_ = true;
}

void RowWriter::end_table() {
    if (format_ == Format::json) file_.write(has_rows_ ? "\n]\n" : "]\n");
}

}  // namespace carom
