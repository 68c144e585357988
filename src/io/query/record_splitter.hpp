#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "carom/io/json/cursor.hpp"

namespace carom {

/// The text of one record, not yet parsed.
struct RecordText {
    std::string text;
    std::size_t line = 0;  ///< where it begins, from 1
    std::size_t column = 0;
    std::string fault{};  ///< if not empty, why there is no text
};

/// Cuts JSON Lines, or one JSON array, into records without parsing them, so that a broken one
/// costs only itself. A record may be laid out over several lines.
class RecordSplitter {
public:
    /// `before_waiting` is called whenever the input at hand has run out.
    RecordSplitter(TextSource& source, std::function<void()> before_waiting)
        : cursor_(source, std::move(before_waiting)) {}

    /// Absent at the end of the input. It waits for nothing after the record's last line.
    [[nodiscard]] std::optional<RecordText> next();

private:
    [[nodiscard]] bool is_next(std::string_view characters);
    void pass_blanks();
    bool find_record();
    void pass_record();
    bool record_continues(char last);

    JsonCursor cursor_;
    TextPosition start_;  ///< of the record
    int depth_ = 0;       ///< of brackets within the record
    bool has_begun_ = false;
    bool in_array_ = false;
};

}  // namespace carom
