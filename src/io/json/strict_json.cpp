#include "carom/io/json/strict_json.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "carom/io/json/parser.hpp"
#include "carom/io/text/escape.hpp"
#include "carom/io/text/spelling.hpp"

namespace carom {
namespace {

constexpr bool is_json_digit(int byte) { return byte >= '0' && byte <= '9'; }

constexpr bool is_in_json_word(int byte) {
    return is_json_digit(byte) || byte == '.' || byte == '-' || (byte >= 'a' && byte <= 'z') ||
           (byte >= 'A' && byte <= 'Z') || byte == '+' || byte == '_';
}

/// Whether digits, points and minus signs are strict JSON, such as -12.5, and too few to overflow.
bool is_plain_decimal(std::string_view word) {
    constexpr std::size_t longest = 300;
    if (word.starts_with('-')) word.remove_prefix(1);
    if (word.empty() || word.size() > longest || word.front() == '.' || word.back() == '.')
        return false;
    const bool has_leading_zero = word.size() > 1 && word[0] == '0' && word[1] != '.';
    return !has_leading_zero && word.find('-') == std::string_view::npos &&
           word.find('.', word.find('.') + 1) == std::string_view::npos;
}

std::string about_stray_character(const std::string& character) {
    if (character == "'" || character == "\u201c" || character == "\u201d") {
        return "text goes in straight double quotes (\"), not in " + character;
    }
    if (character == "/") return R"(a stray /; a fraction goes in quotes: "1/60")";
    if (character.starts_with("/*")) return "the comment is never closed with */";
    if (character == "`") return "a Markdown fence (```) is not part of the JSON; remove it";
    if (character == "#") return "a comment begins with //, not with #";
    if (character == "\u2212") return "a minus sign is -, not " + character;
    if (character[0] == '\0') return "a zero byte: this is not JSON text";
    return "unexpected character " + in_quotes(character);
}

}  // namespace

int StrictJson::peek() {
    for (;;) {
        const int byte = cursor_.look();
        if (byte == ' ' || byte == '\n' || byte == '\t') {
            cursor_.take();
        } else if (byte == '/' || byte >= 0x80) {
            const TextPosition start = cursor_.position();
            cursor_.taken.clear();
            if (byte == '/' ? cursor_.take_comment() : take_wide_space()) continue;
            throw JsonFault{about_stray_character(cursor_.taken), start};
        } else {
            return byte;
        }
    }
}

std::string_view StrictJson::advance() {
    const int byte = peek();
    start_ = cursor_.position();
    previous_ = std::exchange(current_, static_cast<char>(std::max(byte, 0)));
    cursor_.taken.clear();
    switch (byte) {
        case JsonCursor::end: break;
        case '{':
        case '}':
        case '[':
        case ']':
        case ':': cursor_.take(); break;
        case ',':
            cursor_.take();
            if (previous_ != '[' && previous_ != '{' && previous_ != ',') {
                if (const int next = peek(); next == ']' || next == '}') return advance();
            }
            return ",";
        case '"':
            if (cursor_.take_string(max_json_text_bytes)) break;
            check_length();
            throw JsonFault{"the text has no closing quote on its line", start_};
        default: take_word();
    }
    return token();
}

/// Text from a web page brings no-break spaces, and joined files a second byte order mark.
bool StrictJson::take_wide_space() {
    cursor_.take();
    while (cursor_.look() >= 0x80 && cursor_.look() < 0xc0) cursor_.take();
    return token() == "\u00a0" || token() == "\ufeff" || token() == "\u200b" || token() == "\u3000";
}

void StrictJson::take_word() {
    cursor_.take_run([](char byte) { return byte >= '-' && byte <= '9' && byte != '/'; });
    if (is_in_json_word(cursor_.look()) || !is_plain_decimal(token())) {
        for (; is_in_json_word(cursor_.look()); check_length()) cursor_.take();
        if (token().empty()) throw JsonFault{about_stray_character({cursor_.take()}), start_};
        // A whole number stays as it is, since it may be too large for a double.
        if (token().find_first_not_of("0123456789") != std::string_view::npos ||
            !is_plain_decimal(token()))
            respell_word();
    }
    cursor_.taken += ' ';  // it ends a number, so that the parser asks for no further token
}

void StrictJson::respell_word() {
    std::string& word = cursor_.taken;
    non_finite_.reset();
    const std::optional<double> number = typed_number(word);
    if (!number) {
        const bool is_numeric = is_json_digit(word[0]) || word[0] == '-';
        for (const char* literal : {"true", "false", "null"}) {
            if (is_numeric || !same_word(word, literal)) continue;
            word = literal;
            return;
        }
        throw JsonFault{is_numeric ? in_quotes(word) + " is not a number"
                                   : "unexpected word " + in_quotes(word) +
                                         "; text and keys go in double quotes",
                        start_};
    }
    if (word[0] == '0' && is_json_digit(word[1])) {
        throw JsonFault{in_quotes(word) + " has a leading zero; if it is text, put it in quotes",
                        start_};
    }
    if (!std::isfinite(*number)) {
        non_finite_ = number;
        word = "null";
        return;
    }
    std::array<char, longest_number_text> digits;
    char* const first = digits.data();
    word.assign(
        first,
        std::to_chars(first, first + digits.size(), *number, std::chars_format::scientific).ptr);
}

void StrictJson::check_length() const {
    if (token().size() <= max_json_text_bytes) return;
    throw JsonFault{"the text is longer than the limit of " +
                        std::to_string(max_json_text_bytes >> 20) + " MiB",
                    start_};
}

}  // namespace carom
