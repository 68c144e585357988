#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "carom/io/json/json.hpp"
#include "carom/io/text/text_source.hpp"

namespace carom {

/// Moves through JSON text, counts lines and columns, and knows where strings and comments end.
class JsonCursor {
public:
    static constexpr int end = -1;

    /// `before_waiting` is called whenever the input at hand has run out.
    explicit JsonCursor(
        TextSource& source, std::function<void()> before_waiting = [] {})
        : source_(&source), before_waiting_(std::move(before_waiting)) {}

    /// Over `text` alone, which begins at `start`.
    JsonCursor(std::string_view text, TextPosition start) : rest_(text), position_(start) {}

    [[nodiscard]] TextPosition position() const { return position_; }

    /// The next byte, or `end`. Every kind of line end is seen as '\n'.
    int look() {
        if (rest_.empty() || after_carriage_return_) [[unlikely]] {
            if (!refill()) return end;
        }
        return rest_[0] == '\r' ? '\n' : static_cast<unsigned char>(rest_[0]);
    }

    /// Passes the byte that `look` has just found, and returns it.
    char take() {
        const auto byte = static_cast<char>(look());
        after_carriage_return_ = rest_[0] == '\r';
        rest_.remove_prefix(1);
        if (byte == '\n') {
            position_ = {position_.line + 1, 1};
        } else if ((byte & 0xc0) != 0x80) {  // not the tail of a UTF-8 character
            ++position_.column;
        }
        if (taken.size() <= max_line_bytes) taken += byte;
        return byte;
    }

    /// Passes the bytes at hand for as long as they belong. They must be ASCII and not end a line.
    template <class Belongs>
    void take_run(Belongs belongs) {
        std::size_t count = 0;
        while (count < rest_.size() && belongs(rest_[count])) ++count;
        if (taken.size() <= max_line_bytes) taken.append(rest_.data(), count);
        rest_.remove_prefix(count);
        position_.column += count;
    }

    /// From its opening quote. False if its line ends first, or `taken` grows past `max_bytes`.
    bool take_string(std::size_t max_bytes = std::string::npos);

    /// From a slash. False if that opens no comment, or one that is never closed.
    bool take_comment();

    /// What has been passed since the user last cleared it, cut off somewhere past max_line_bytes.
    std::string taken;

private:
    bool refill();

    TextSource* source_ = nullptr;
    std::function<void()> before_waiting_;
    std::string_view rest_;
    TextPosition position_{1, 1};
    bool after_carriage_return_ = false;
};

}  // namespace carom
