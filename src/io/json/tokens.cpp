#include "carom/io/json/tokens.hpp"

#include <charconv>
#include <cmath>
#include <utility>

#include "carom/io/json/parser.hpp"
#include "carom/io/text/spelling.hpp"

namespace carom {
namespace {

constexpr bool is_json_space(int byte) {
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

constexpr bool is_json_digit(int byte) { return byte >= '0' && byte <= '9'; }

constexpr bool is_in_json_word(int byte) {
    return is_json_digit(byte) || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           byte == '.' || byte == '-' || byte == '+' || byte == '_';
}

constexpr bool is_plain_in_json_text(int byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

constexpr bool continues_character(int byte) { return byte >= 0 && (byte & 0xc0) == 0x80; }

std::string about_stray_character(const std::string& character) {
    if (character == "'" || character == "\u201c" || character == "\u201d") {
        return "text goes in straight double quotes (\"), not in " + character;
    }
    if (character == "`") return "a Markdown fence (```) is not part of the JSON; remove it";
    if (character == "#") return "a comment begins with //, not with #";
    if (character == "\u2212") return "a minus sign is -, not " + character;
    if (character[0] == '\0') return "a zero byte: this is not JSON text";
    return "unexpected character " + in_quotes(character);
}

}  // namespace

JsonTokens::JsonTokens(std::string_view text, std::size_t line)
    : at_(text.data()),
      stop_(text.data() + text.size()),
      has_positions_(line > 0),
      here_{static_cast<std::uint32_t>(line), 1} {}

void JsonTokens::refuse(std::string message) const {
    throw JsonFault{std::move(message), position()};
}

bool JsonTokens::refill() {
    const std::string_view text = source_ != nullptr ? source_->read() : std::string_view();
    at_ = text.data();
    stop_ = at_ + text.size();
    return !text.empty();
}

/// Only after a `look` that found a byte.
char JsonTokens::take() {
    const char byte = *at_++;
    if (byte == '\n' || byte == '\r') {
        if (byte == '\r' || last_taken_ != '\r') here_ = {here_.line + 1, 1};
    } else if ((byte & 0xc0) != 0x80) {
        ++here_.column;
    }
    return last_taken_ = byte;
}

void JsonTokens::keep() {
    if (token_.size() > max_json_text_bytes) {
        refuse("the text is longer than the limit of " + std::to_string(max_json_text_bytes >> 20) +
               " MiB");
    }
    token_ += take();
}

/// Keeps the bytes at hand for as long as they belong. They must be ASCII and not end a line.
template <class Belongs>
void JsonTokens::keep_run(Belongs belongs) {
    const char* const first = at_;
    while (at_ != stop_ && belongs(*at_)) ++at_;
    token_.append(first, at_);
    here_.column += at_ - first;
}

void JsonTokens::skip_comment() {
    const TextPosition start = next_position();
    take();
    if (look() == '/') {
        while (look() != end && look() != '\n' && look() != '\r') take();
        return;
    }
    if (look() != '*') throw JsonFault{R"(a stray /; a fraction goes in quotes: "1/60")", start};
    take();
    while (look() != end) {
        if (take() == '*' && look() == '/') {
            take();
            return;
        }
    }
    throw JsonFault{"the comment is never closed with */", start};
}

/// Text from a web page brings no-break spaces, and joined files a second byte order mark.
void JsonTokens::skip_wide_space() {
    const TextPosition start = next_position();
    std::string character(1, take());
    while (character.size() < 4 && continues_character(look())) character += take();
    if (character != "\u00a0" && character != "\ufeff" && character != "\u200b" &&
        character != "\u3000") {
        throw JsonFault{about_stray_character(character), start};
    }
}

int JsonTokens::peek() {
    for (;;) {
        const int byte = look();
        if (is_json_space(byte)) {
            take();
        } else if (byte == '/') {
            skip_comment();
        } else if (byte >= 0x80) {
            skip_wide_space();
        } else {
            return byte;
        }
    }
}

bool JsonTokens::advance() {
    const bool follows_value =
        !token_.empty() && token_[0] != '[' && token_[0] != '{' && token_[0] != ',';
    const int byte = peek();
    start_ = here_;
    token_.clear();
    switch (byte) {
        case end: return false;
        case '"': read_string(); break;
        case '{':
        case '}':
        case '[':
        case ']':
        case ':': keep(); break;
        case ',':
            keep();
            if (follows_value && (peek() == ']' || peek() == '}')) return advance();
            break;
        default:
            if (!is_in_json_word(byte)) refuse(about_stray_character(std::string(1, take())));
            read_word();
    }
    return true;
}

void JsonTokens::read_string() {
    const auto is_plain = [](unsigned char byte) { return is_plain_in_json_text(byte); };
    keep();
    keep_run(is_plain);
    if (look() == '"' && token_.size() <= max_json_text_bytes) {
        plain_text_.assign(token_, 1);
        token_.resize(1);
        return keep();
    }
    for (bool escaped = false;;) {
        if (!escaped) keep_run(is_plain);
        const int byte = look();
        if (byte == end || byte == '\n' || byte == '\r') {
            refuse("the text has no closing quote on its line");
        }
        keep();
        if (byte == '"' && !escaped) return;
        escaped = byte == '\\' && !escaped;
    }
}

void JsonTokens::read_word() {
    while (is_in_json_word(look())) {
        keep();
        keep_run([](unsigned char byte) { return is_in_json_word(byte); });
    }
    if (token_[0] > '9') {
        for (const std::string_view literal : {"true", "false", "null"}) {
            if (!same_word(token_, literal)) continue;
            token_ = literal;
            return;
        }
    }
    read_number();
    token_ = "0 ";  // the space ends the number, so the parser asks for no further token
}

void JsonTokens::read_number() {
    const std::optional<double> number = typed_number(token_);
    if (!number) {
        refuse(is_json_digit(token_[0]) || token_[0] == '-'
                   ? in_quotes(token_) + " is not a number"
                   : "unexpected word " + in_quotes(token_) +
                         "; text and keys go in double quotes");
    }
    if (token_[0] == '0' && is_json_digit(token_[1])) {
        refuse(in_quotes(token_) + " has a leading zero; if it is text, put it in quotes");
    }
    number_.value = *number;

    constexpr double last_exact = 0x1p53;
    if (*number < last_exact) return;
    std::uint64_t large = 0;
    const char* const stop = token_.data() + token_.size();
    const auto [read_to, error] = std::from_chars(token_.data(), stop, large);
    if (error == std::errc() && read_to == stop) number_.value = large;
}

}  // namespace carom
