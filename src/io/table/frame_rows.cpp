#include "carom/io/table/frame_rows.hpp"

#include <algorithm>
#include <cmath>

#include "carom/io/text/spelling.hpp"
#include "carom/model/problem.hpp"

namespace carom {

std::vector<std::string_view> words_of(std::string_view line) {
    constexpr std::string_view blanks = " \t\r\n";
    std::vector<std::string_view> words;
    for (std::size_t at = line.find_first_not_of(blanks); at != std::string_view::npos;
         at = line.find_first_not_of(blanks, at + words.back().size())) {
        words.push_back(line.substr(at, line.find_first_of(blanks, at) - at));
    }
    return words;
}

const std::string& FrameRows::start() {
    heading_ = read_heading();
    counts_frames_ = !heading_.time;
    add_made("t", [this] {
        const double step = heading_.step.value_or(static_cast<double>(frame_));
        return number_text(heading_.time.value_or(step));
    });
    return heading_.layout;
}

void FrameRows::add_word(std::string_view heading, std::size_t word) {
    add_column(heading);
    cells_.push_back({.word = word});
}

void FrameRows::add_made(std::string_view heading, std::function<std::string()> make) {
    add_column(heading);
    cells_.push_back({.make = std::move(make)});
}

void FrameRows::end_columns(std::size_t words) {
    width_ = words;
    if (!has_column("id")) add_made("id", [this] { return std::to_string(bodies_read_); });
}

bool FrameRows::has_column(std::string_view column) const {
    return std::ranges::count(columns_, column) > 0;
}

bool FrameRows::next_frame() {
    while (words_of(lines_.ahead()).empty()) {
        if (!lines_.read(text_)) return false;
    }
    Heading heading = read_heading();
    if (heading.layout != heading_.layout) refuse("the columns are not those of the first frame");
    if (heading.time.has_value() != heading_.time.has_value()) {
        refuse("some frames give their time and some do not");
    }
    heading_ = std::move(heading);
    ++frame_;
    bodies_read_ = 0;
    return true;
}

bool FrameRows::next() {
    while (bodies_read_ == heading_.bodies) {
        if (!next_frame()) return false;
    }
    words_ = words_of(read_line());
    ++bodies_read_;
    if (words_.size() != width_) {
        refuse("expected the " + std::to_string(width_) + " values of body " +
               std::to_string(bodies_read_) + " of " + std::to_string(heading_.bodies) +
               ", but found " + std::to_string(words_.size()) +
               (lines_.ahead().empty() ? "; the file may be cut off" : ""));
    }
    return true;
}

std::string_view FrameRows::text(std::size_t column) {
    Cell& cell = cells_[column];
    if (!cell.make) return words_[cell.word];
    return cell.made = cell.make();
}

std::optional<double> FrameRows::as_number(std::size_t column) {
    return typed_number(text(column));
}

std::string_view FrameRows::read_line() {
    if (!lines_.read(text_)) refuse("the file is cut off in the middle of a frame");
    line_ = lines_.number();
    return std::string_view(text_).substr(0, text_.find_first_of("\r\n"));
}

double FrameRows::number_in(std::string_view word) const {
    const std::optional<double> number = typed_number(word);
    if (!number) refuse("expected a number, not " + in_quotes(word));
    return *number;
}

std::uint64_t FrameRows::count_in(std::string_view word) const {
    constexpr double largest_exact = 0x1p53;
    const double count = typed_number(word).value_or(-1);
    if (count < 0 || count > largest_exact || count != std::floor(count)) {
        refuse("expected a count, not " + in_quotes(word));
    }
    return static_cast<std::uint64_t>(count);
}

}  // namespace carom
