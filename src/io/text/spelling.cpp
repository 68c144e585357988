#include "carom/io/text/spelling.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "carom/io/text/escape.hpp"

namespace carom {
namespace {

/// A message shows this many bytes of a user's text.
constexpr std::size_t longest_quote = 60;

constexpr bool joins_words(char letter) { return letter == '_' || letter == '-' || letter == ' '; }

constexpr char small_letter(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

std::string bare_word(std::string_view word) {
    std::string bare;
    for (const char letter : word) {
        if (!joins_words(letter)) bare += small_letter(letter);
    }
    return bare;
}

std::string_view american_spelling(std::string_view word) {
    return same_word(word, "centre") ? "center" : same_word(word, "colour") ? "color" : word;
}

/// The fewest insertions, deletions, changes and swaps of neighbours that turn `a` into `b`.
std::size_t typing_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> before(b.size() + 1);
    std::vector<std::size_t> last(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        before.swap(last);
        last.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + change});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], before[j - 2] + 1);
            }
        }
    }
    return row.back();
}

/// The typing slips that a word can have and still be the same word. Any more would turn
/// `min_speed` into `max_speed`, or `angle_rad` into `angle_deg`.
constexpr std::size_t tolerated_slips(std::size_t letters) {
    return letters < 3 ? 0 : letters < 9 ? 1 : 2;
}

/// The nearest spelling, or else the only word that `word` abbreviates ("vel"). A word that merely
/// contains another means something else: `gravity_scale` is no `scale`.
std::optional<std::string_view> nearest_word(std::string_view word,
                                             std::span<const std::string_view> words) {
    constexpr std::size_t shortest_abbreviation = 3;
    const std::string typed = bare_word(word.substr(0, longest_quote));
    std::optional<std::string_view> nearest;
    std::size_t least = std::string::npos;
    std::vector<std::string_view> abbreviated;
    for (const std::string_view candidate : words) {
        const std::string known = bare_word(candidate.substr(0, longest_quote));
        const std::size_t distance = typing_distance(typed, known);
        if (distance <= tolerated_slips(std::max(typed.size(), known.size())) && distance < least) {
            least = distance;
            nearest = candidate;
        }
        if (typed.size() >= shortest_abbreviation && known.starts_with(typed)) {
            abbreviated.push_back(candidate);
        }
    }
    return !nearest && abbreviated.size() == 1 ? abbreviated.front() : nearest;
}

/// By fast_float, since libc++ 19 has no from_chars for doubles. Out of range is 0 or infinity.
std::optional<double> decimal_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const char* const last = text.data() + text.size();
    const auto read = fast_float::from_chars(text.data(), last, value);
    if (read.ec == std::errc::invalid_argument || read.ptr != last) return std::nullopt;
    return value;
}

}  // namespace

bool same_word(std::string_view a, std::string_view b) {
    for (std::size_t i = 0, j = 0;; ++i, ++j) {
        while (i < a.size() && joins_words(a[i])) ++i;
        while (j < b.size() && joins_words(b[j])) ++j;
        if (i == a.size() || j == b.size()) return i == a.size() && j == b.size();
        if (small_letter(a[i]) != small_letter(b[j])) return false;
    }
}

std::optional<std::size_t> find_word(std::string_view word,
                                     std::span<const std::string_view> words) {
    auto found = std::find(words.begin(), words.end(), word);
    if (found == words.end()) {
        word = american_spelling(word);
        found = std::find_if(words.begin(), words.end(),
                             [&](std::string_view known) { return same_word(word, known); });
    }
    if (found == words.end()) return std::nullopt;
    return found - words.begin();
}

std::string suggestion(std::string_view word, std::span<const std::string_view> words) {
    constexpr std::size_t longest_list = 24;
    if (const auto nearest = nearest_word(word, words)) {
        return "did you mean " + in_quotes(*nearest) + "?";
    }
    if (words.empty()) return "there are none to choose from";
    std::string list = "the choices are";
    for (std::size_t index = 0; index < std::min(words.size(), longest_list); ++index) {
        list += (index == 0 ? " " : ", ") + printable_text(words[index]);
    }
    return words.size() > longest_list ? list + ", ..." : list;
}

std::string in_quotes(std::string_view text) {
    if (text.size() <= longest_quote) return '"' + printable_text(text) + '"';
    std::size_t end = longest_quote;
    while (end > 0 && (text[end] & 0xc0) == 0x80) --end;  // not within a character
    return '"' + printable_text(text.substr(0, end)) + "...\"";
}

std::string_view without_spaces(std::string_view text) {
    const auto is_space = [](char letter) {
        return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
    };
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

std::optional<double> typed_number(std::string_view text) {
    if (const auto number = decimal_number(without_spaces(text))) return number;
    const std::size_t slash = text.find('/');
    if (slash == std::string_view::npos) return std::nullopt;
    const auto numerator = decimal_number(without_spaces(text.substr(0, slash)));
    const auto denominator = decimal_number(without_spaces(text.substr(slash + 1)));
    if (!numerator || !denominator || *denominator == 0) return std::nullopt;
    return *numerator / *denominator;
}

}  // namespace carom
