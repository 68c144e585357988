#include "carom/io/table/local_numbers.hpp"

#include <algorithm>

#include "carom/io/text/spelling.hpp"

namespace carom {
namespace {

bool is_decimal_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Whether `whole` is a sign, one to three digits, and groups of three that one mark sets apart.
bool is_grouped(std::string_view whole) {
    if (whole.starts_with('-') || whole.starts_with('+')) whole.remove_prefix(1);
    const std::size_t first = whole.size() % 4;
    if (first == 0 || whole.size() < 4 || whole[0] == '0') return false;
    for (std::size_t at = 0; at < whole.size(); ++at) {
        if (at % 4 == first ? whole[at] != whole[first] : !is_decimal_digit(whole[at]))
            return false;
    }
    return std::string_view(".,' ").find(whole[first]) != std::string_view::npos;
}

/// Replaces the typographic minus, spaces and apostrophe.
void to_ascii(std::string& text) {
    constexpr std::pair<std::string_view, std::string_view> replacements[] = {
        {"\xe2\x88\x92", "-"}, {"\xc2\xa0", " "}, {"\xe2\x80\xaf", " "}, {"\xe2\x80\x99", "'"}};
    for (const auto& [from, to] : replacements) {
        for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at)) {
            text.replace(at, from.size(), to);
        }
    }
}

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

}  // namespace

LocalNumbers::Result LocalNumbers::read(std::string_view cell) {
    constexpr std::size_t longest_number = 1000;
    if (cell.size() > longest_number) return {};
    if (std::ranges::any_of(cell, [](char letter) { return (letter & 0x80) != 0; })) {
        to_ascii(plain_ = cell);
        cell = plain_;
    }
    cell = without_spaces(cell);
    if (cell.size() > 2 && is_decimal_digit(cell[1]) && cell.starts_with('(') &&
        cell.ends_with(')')) {
        cell = plain_ = '-' + std::string(cell.substr(1, cell.size() - 2));  // as accountants do
    }

    const auto last = std::find_if(cell.rbegin(), cell.rend(),
                                   [](char letter) { return letter == '.' || letter == ','; });
    if (last == cell.rend()) return with_decimal_mark('.', cell, false);
    const char mark = *last;
    if (!is_grouped(cell)) return with_decimal_mark(mark, cell, true);
    if (std::ranges::count(cell, mark) > 1) return with_decimal_mark(other_mark(mark), cell, true);

    if (decimal_mark_ != 0) return with_decimal_mark(decimal_mark_, cell, false);
    if (assumed_mark_ == other_mark(mark) || (mark == ',' && commas_separate_))
        return {.is_ambiguous = true};
    assumed_mark_ = mark;
    return with_decimal_mark(mark, cell, false);
}

LocalNumbers::Result LocalNumbers::with_decimal_mark(char mark, std::string_view digits,
                                                     bool is_certain) {
    const std::string_view whole = digits.substr(0, digits.find(mark));
    const bool has_groups = is_grouped(whole);
    if (has_groups || mark != '.') {
        spelt_ = whole;
        if (has_groups) std::erase(spelt_, whole[whole.size() - 4]);
        if (whole.size() < digits.size())
            spelt_.append(".").append(digits.substr(whole.size() + 1));
        digits = spelt_;
    }
    const std::optional<double> number = typed_number(digits);
    if (number && is_certain) {
        if (assumed_mark_ == other_mark(mark)) return {.is_ambiguous = true};
        decimal_mark_ = mark;
    }
    return {number};
}

}  // namespace carom
