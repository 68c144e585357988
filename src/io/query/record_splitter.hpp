#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "carom/io/text/text_source.hpp"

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
        : source_(source), before_waiting_(std::move(before_waiting)) {}

    /// Absent at the end of the input. It waits for nothing after the record's last line.
    [[nodiscard]] std::optional<RecordText> next();

private:
    static constexpr int end = -1;

    /// Every kind of line end is seen as one '\n'.
    int peek();
    void advance();

    /// Each of these adds what it passes to the record, if there is one.
    void pass_string();
    bool pass_comment();
    void pass_blanks();

    void begin_record();
    bool find_record();
    void pass_record();
    bool record_continues(char last, std::size_t indent);

    TextSource& source_;
    std::function<void()> before_waiting_;
    std::string_view at_hand_;
    std::optional<RecordText> record_;
    std::size_t line_ = 1;
    std::size_t column_ = 1;
    int depth_ = 0;  ///< of brackets within the record
    bool after_carriage_return_ = false;
    bool has_begun_ = false;
    bool in_array_ = false;
};

}  // namespace carom
