#include "carom/io/text/escape.hpp"

#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace carom {
namespace {

constexpr std::string_view replacement_character = "\xef\xbf\xbd";

/// Spreadsheets run a cell that starts with one of =+-@, also after blanks that they trim.
/// Apostrophes are looked past, so that guarded text is guarded again and comes back as it was.
bool needs_formula_guard(std::string_view text) {
    for (const char letter : text) {
        if (letter == '\'' || letter == ' ' || letter == '\n') continue;
        return letter == '=' || letter == '+' || letter == '-' || letter == '@' || letter == '\t' ||
               letter == '\r';
    }
    return false;
}

bool is_control(char letter) { return static_cast<unsigned char>(letter) < 0x20 || letter == 0x7f; }

/// A semicolon or a tab would split the cell where a spreadsheet takes it for the separator.
bool needs_csv_quotes(std::string_view text) {
    if (text.starts_with(' ') || text.ends_with(' ')) return true;
    return std::ranges::any_of(text, [](char letter) {
        return letter == ',' || letter == ';' || letter == '"' || is_control(letter);
    });
}

void append_escaped_control(std::string& out, char control) {
    constexpr std::string_view digits = "0123456789abcdef";
    switch (control) {
        case '\n': out += "\\n"; break;
        case '\r': out += "\\r"; break;
        case '\t': out += "\\t"; break;
        default: out.append("\\u00").append({digits[control >> 4], digits[control & 0xf]});
    }
}

/// Removes the first character from `text` and returns it, or U+FFFD for a byte that begins none.
std::string_view take_character(std::string_view& text) {
    const auto available = static_cast<int>(std::min<std::size_t>(text.size(), U8_MAX_LENGTH));
    int length = 0;
    UChar32 code = 0;
    U8_NEXT(text.data(), length, available, code);
    const std::string_view character = code < 0 ? replacement_character : text.substr(0, length);
    text.remove_prefix(code < 0 ? 1 : length);
    return character;
}

}  // namespace

void append_csv_text(std::string& out, std::string_view text) {
    const bool quoted = needs_csv_quotes(text);
    if (quoted) out += '"';
    if (needs_formula_guard(text)) out += '\'';
    if (!quoted) {
        out += text;
        return;
    }
    for (const char letter : text) {
        if (letter == '"') out += '"';
        out += letter;
    }
    out += '"';
}

std::string_view without_formula_guard(std::string_view cell) {
    return cell.starts_with('\'') && needs_formula_guard(cell) ? cell.substr(1) : cell;
}

void append_json_text(std::string& out, std::string_view text) {
    out += '"';
    while (!text.empty()) {
        const std::string_view character = take_character(text);
        if (is_control(character[0])) {
            append_escaped_control(out, character[0]);
            continue;
        }
        if (character[0] == '"' || character[0] == '\\') out += '\\';
        out += character;
    }
    out += '"';
}

std::string json_text(std::string_view text) {
    std::string out;
    append_json_text(out, text);
    return out;
}

std::string xml_text(std::string_view text) {
    std::string out;
    while (!text.empty()) {
        const std::string_view character = take_character(text);
        const bool is_forbidden =
            is_control(character[0]) || character == "\xef\xbf\xbe" || character == "\xef\xbf\xbf";
        switch (character[0]) {
            case '&': out += "&amp;"; break;
            case '<': out += "&lt;"; break;
            case '>': out += "&gt;"; break;
            case '"': out += "&quot;"; break;
            case '\'': out += "&#39;"; break;
            case '\t': out += "&#9;"; break;  // in an attribute these three would become spaces
            case '\n': out += "&#10;"; break;
            case '\r': out += "&#13;"; break;
            default: out += is_forbidden ? replacement_character : character;
        }
    }
    return out;
}

std::string printable_text(std::string_view text) {
    std::string out;
    while (!text.empty()) {
        const std::string_view character = take_character(text);
        if (is_control(character[0])) {
            append_escaped_control(out, character[0]);
        } else {
            out += character;
        }
    }
    return out;
}

char* spell_number(char* out, double value) {
    return std::to_chars(out, out + longest_number_text, value + 0.0).ptr;
}

void append_number(std::string& out, double value) {
    std::array<char, longest_number_text> digits;
    out.append(digits.data(), spell_number(digits.data(), value) - digits.data());
}

std::string frame_time_text(double time) {
    std::array<char, longest_number_text> digits;
    char* const first = digits.data();
    if (std::abs(time) < 1e-4 || std::abs(time) >= 1e15) return {first, spell_number(first, time)};
    return {first, std::to_chars(first, first + digits.size(), time, std::chars_format::fixed).ptr};
}

void append_json_number(std::string& out, double value) {
    if (std::isfinite(value)) {
        append_number(out, value);
    } else {
        out += "null";
    }
}

}  // namespace carom
