#pragma once

#include <iterator>
#include <optional>
#include <string>
#include <string_view>

#include "carom/io/json/cursor.hpp"

namespace carom {

/// Thrown within the parser, which adds the file and the path.
struct JsonFault {
    std::string message;
    TextPosition position;
};

/// The adapter in front of nlohmann's parser: hands on JSON as people write it as strict JSON, a
/// token at a time, and knows where the token stood. Comments, trailing commas and odd spaces
/// vanish, and `.5`, `+1` and `True` are respelt. All else, right or wrong, is left to the parser.
class StrictJson {
public:
    explicit StrictJson(JsonCursor cursor) : cursor_(std::move(cursor)) {}

    /// Passes blanks and comments, and returns the first byte of the next token or JsonCursor::end.
    int peek();

    /// Moves on to the next token, which is empty at the end.
    std::string_view advance();

    [[nodiscard]] TextPosition position() const { return start_; }
    [[nodiscard]] TextPosition next_position() const { return cursor_.position(); }

    /// The first byte of this token, or 0 at the end, and of the one before it.
    [[nodiscard]] char current() const { return current_; }
    [[nodiscard]] char previous() const { return previous_; }

    /// JSON cannot spell NaN, Infinity or 1e999. Their token is `null`, and this is their value.
    [[nodiscard]] std::optional<double> non_finite() const { return non_finite_; }

    /// The bytes of the tokens. A token is fetched only when its first byte is wanted, so the
    /// current one is always the one that the parser is reporting.
    struct Iterator {
        using iterator_category = std::input_iterator_tag;
        using value_type = char;
        using difference_type = std::ptrdiff_t;
        using pointer = const char*;
        using reference = const char&;

        reference operator*() const { return rest.front(); }

        Iterator& operator++() {
            rest.remove_prefix(1);
            return *this;
        }

        /// Only ever compared with the end.
        bool operator==(const Iterator& /*end*/) const {
            return rest.empty() && (rest = json->advance()).empty();
        }

        StrictJson* json;
        mutable std::string_view rest{};
    };

private:
    [[nodiscard]] std::string_view token() const { return cursor_.taken; }
    bool take_wide_space();
    void take_word();
    void respell_word();
    void check_length() const;

    JsonCursor cursor_;
    TextPosition start_;
    char previous_ = ',';
    char current_ = ',';
    std::optional<double> non_finite_;
};

}  // namespace carom
