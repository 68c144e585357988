#include "carom/io/json/cursor.hpp"

#include <utility>

namespace carom {

/// Also drops the LF of a CRLF, which could not be waited for when its CR was taken.
bool JsonCursor::refill() {
    for (;;) {
        if (rest_.empty() && source_ != nullptr) {
            before_waiting_();
            rest_ = source_->read();
        }
        if (rest_.empty()) return false;
        if (!std::exchange(after_carriage_return_, false) || rest_[0] != '\n') return true;
        rest_.remove_prefix(1);
    }
}

bool JsonCursor::take_string(std::size_t max_bytes) {
    const auto is_in_line = [&] { return look() != end && look() != '\n'; };
    for (take();;) {
        take_run(
            [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; });
        if (!is_in_line() || taken.size() > max_bytes) return false;
        const char byte = take();
        if (byte == '"') return true;
        if (byte == '\\' && is_in_line()) take();
    }
}

bool JsonCursor::take_comment() {
    take();
    if (look() == '/') {
        while (look() != end && look() != '\n') take();
        return true;
    }
    if (look() != '*') return false;
    for (take(); look() != end;) {
        if (take() == '*' && look() == '/') {
            take();
            return true;
        }
    }
    return false;
}

}  // namespace carom
