#include "carom/io/query/record_splitter.hpp"

#include <utility>

namespace carom {

bool RecordSplitter::is_next(std::string_view characters) {
    const int next = cursor_.look();
    return next > 0 && characters.find(static_cast<char>(next)) != std::string_view::npos;
}

void RecordSplitter::pass_blanks() {
    while (is_next(" \t")) cursor_.take();
}

/// Passes what lies between records. It may have to read into the next one to know that it is one.
bool RecordSplitter::find_record() {
    for (;;) {
        const int next = cursor_.look();
        cursor_.taken.clear();
        start_ = cursor_.position();
        depth_ = 0;
        if (next == JsonCursor::end) return false;
        if (next == '/') {
            if (!cursor_.take_comment()) return true;
        } else if (is_next(in_array_ ? " \t\n,]" : " \t\n")) {
            if (cursor_.take() == ']') in_array_ = false;
        } else if (!std::exchange(has_begun_, true) && next == '[') {
            cursor_.take();
            pass_blanks();
            in_array_ = is_next("{]\n/");
            depth_ = 1;
            if (!in_array_) return true;  // only a bad first line
        } else {
            return true;
        }
    }
}

/// At the end of a line within a record: whether the next line belongs to it. A first line that
/// ends where no value is due is broken, and is answered at once; otherwise the indentation or the
/// first character of the next line tells.
bool RecordSplitter::record_continues(char last) {
    const bool on_first_line = cursor_.position().line == start_.line;
    const bool value_is_due = last == ',' || last == ':' || last == '[' || last == '{';
    if (depth_ <= 0 || (!in_array_ && on_first_line && !value_is_due)) return false;
    cursor_.take();
    pass_blanks();
    if (cursor_.position().column > start_.column) return true;
    return in_array_ ? !is_next("{") : is_next("\"}]/\n");
}

void RecordSplitter::pass_record() {
    char last = '\0';  // outside blanks and comments
    for (int next = cursor_.look(); next != JsonCursor::end; next = cursor_.look()) {
        if (next == '\n') {
            if (!record_continues(last)) return;
        } else if (next == '/') {
            cursor_.take_comment();
        } else if (next == '"') {
            cursor_.take_string();
            last = '"';
        } else {
            if (in_array_ && depth_ <= 0 && is_next(",]")) return;
            cursor_.take();
            if (next == ',' && depth_ == 0 && last == '}') cursor_.taken.back() = ' ';
            if (next == '{' || next == '[') ++depth_;
            if (next == '}' || next == ']') --depth_;
            if (next != ' ' && next != '\t') last = static_cast<char>(next);
            if (in_array_ && depth_ == 0 && next == '}') return;
        }
    }
}

std::optional<RecordText> RecordSplitter::next() {
    std::string fault;
    if (find_record()) {
        pass_record();
    } else if (std::exchange(in_array_, false)) {
        fault = "the input ends before its array is closed";
    } else {
        return std::nullopt;
    }
    const std::string& text = cursor_.taken;
    if (text.size() > max_line_bytes) {
        fault = "longer than the limit of " + std::to_string(max_line_bytes >> 20) + " MiB";
    }
    return RecordText{text.substr(0, text.find_last_not_of(" \t\n") + 1), start_.line,
                      start_.column, fault};
}

}  // namespace carom
