#pragma once

#include <string>
#include <string_view>

#include "carom/io/json/json.hpp"
#include "carom/io/text/text_source.hpp"

namespace carom {

/// Thrown within the parser, which adds the file and the path.
struct JsonFault {
    std::string message;
    TextPosition position;
};

/// Turns JSON as people write it into the strict JSON that nlohmann's parser takes, a token at a
/// time, and knows where each token stood. Comments and trailing commas vanish. A number goes on as
/// "0" and its value waits here, since that parser would stop at NaN and 1e999.
class JsonTokens {
public:
    /// Either all of `source`, or `text` alone. With `line` 0, every position is unknown.
    explicit JsonTokens(TextSource& source) : source_(&source) {}
    JsonTokens(std::string_view text, std::size_t line);

    /// The first byte of the next token, or `end`.
    int peek();
    static constexpr int end = -1;

    /// Moves on to the next token; false at the end.
    bool advance();

    [[nodiscard]] const std::string& strict_text() const { return token_; }
    [[nodiscard]] TextPosition position() const { return placed(start_); }
    [[nodiscard]] TextPosition next_position() const { return placed(here_); }

    /// The value of the current token, if it is a number.
    [[nodiscard]] const Json& number() const { return number_; }

    /// The text of the current token, if it is a string, given what the parser made of it. Plain
    /// ASCII needs no decoding, so for speed it goes on as "" and waits here too.
    [[nodiscard]] const std::string& text(const std::string& parsed) const {
        return parsed.empty() ? plain_text_ : parsed;
    }

private:
    int look() { return at_ != stop_ || refill() ? static_cast<unsigned char>(*at_) : end; }
    bool refill();
    char take();
    void keep();
    template <class Belongs>
    void keep_run(Belongs belongs);
    void skip_comment();
    void skip_wide_space();
    void read_string();
    void read_word();
    void read_number();
    [[nodiscard]] TextPosition placed(TextPosition position) const {
        return has_positions_ ? position : TextPosition{};
    }
    [[noreturn]] void refuse(std::string message) const;

    TextSource* source_ = nullptr;
    const char* at_ = nullptr;
    const char* stop_ = nullptr;
    bool has_positions_ = true;
    char last_taken_ = 0;
    TextPosition here_{1, 1};
    TextPosition start_{1, 1};
    std::string token_;
    Json number_;
    std::string plain_text_;
};

}  // namespace carom
