#include "carom/io/query/record_splitter.hpp"

#include <utility>

namespace carom {

namespace {

bool is_one_of(int character, std::string_view characters) {
    return character > 0 && characters.find(static_cast<char>(character)) != characters.npos;
}

}  // namespace

int RecordSplitter::peek() {
    for (;;) {
        if (at_hand_.empty()) {
            before_waiting_();
            at_hand_ = source_.read();
            if (at_hand_.empty()) return end;
        }
        const char next = at_hand_.front();
        if (!std::exchange(after_carriage_return_, false) || next != '\n') {
            return next == '\r' ? '\n' : static_cast<unsigned char>(next);
        }
        at_hand_.remove_prefix(1);
    }
}

void RecordSplitter::advance() {
    const int passed = peek();
    after_carriage_return_ = at_hand_.front() == '\r';
    at_hand_.remove_prefix(1);
    if (passed == '\n') {
        ++line_;
        column_ = 1;
    } else if ((passed & 0xc0) != 0x80) {  // not the tail of a UTF-8 character
        ++column_;
    }
    if (record_ && record_->text.size() <= max_line_bytes) {
        record_->text += static_cast<char>(passed);
    }
}

/// A string that is never closed ends with its line.
void RecordSplitter::pass_string() {
    advance();
    for (bool escaped = false; peek() != end && peek() != '\n';) {
        const int passed = peek();
        advance();
        if (passed == '"' && !escaped) return;
        escaped = passed == '\\' && !escaped;
    }
}

/// Passes a slash, and the comment that it opens. False if it opens none, or one that never ends.
bool RecordSplitter::pass_comment() {
    advance();
    if (peek() == '/') {
        while (peek() != end && peek() != '\n') advance();
        return true;
    }
    if (peek() != '*') return false;
    advance();
    for (int before = 0; peek() != end;) {
        const int passed = peek();
        advance();
        if (before == '*' && passed == '/') return true;
        before = passed;
    }
    return false;
}

void RecordSplitter::pass_blanks() {
    while (is_one_of(peek(), " \t")) advance();
}

void RecordSplitter::begin_record() {
    record_ = RecordText{{}, line_, column_};
    depth_ = 0;
}

/// Passes what lies between records. It may have to read into the next one to know that it is one.
bool RecordSplitter::find_record() {
    for (;;) {
        const int next = peek();
        begin_record();
        if (next == end) return false;
        if (next == '/') {
            if (!pass_comment()) return true;
        } else if (is_one_of(next, in_array_ ? " \t\n,]" : " \t\n")) {
            in_array_ = in_array_ && next != ']';
            advance();
        } else if (!std::exchange(has_begun_, true) && next == '[') {
            advance();
            pass_blanks();
            in_array_ = is_one_of(peek(), "{]\n/");
            depth_ = 1;
            if (!in_array_) return true;  // only a bad first line
        } else {
            return true;
        }
    }
}

/// At the end of a line within a record: whether the next line belongs to it. A first line that
/// stops in mid-thought is broken, and is answered at once; otherwise the next line's start tells.
bool RecordSplitter::record_continues(char last, std::size_t indent) {
    const bool on_first_line = line_ == record_->line;
    if (depth_ <= 0 || (!in_array_ && on_first_line && !is_one_of(last, ",:[{"))) return false;
    advance();
    pass_blanks();
    if (column_ > indent) return true;
    return in_array_ ? peek() != '{' : is_one_of(peek(), "\"}]/\n");
}

void RecordSplitter::pass_record() {
    char last = '\0';  // of the characters that matter
    for (int next = peek(); next != end; next = peek()) {
        if (next == '\n') {
            if (!record_continues(last, record_->column)) return;
        } else if (next == '/') {
            pass_comment();
        } else if (next == '"') {
            pass_string();
            last = '"';
        } else {
            if (in_array_ && depth_ <= 0 && is_one_of(next, ",]")) return;
            advance();
            if (next == ',' && depth_ == 0 && last == '}') record_->text.back() = ' ';
            if (next == '{' || next == '[') ++depth_;
            if (next == '}' || next == ']') --depth_;
            if (next != ' ' && next != '\t') last = static_cast<char>(next);
            if (in_array_ && depth_ == 0 && next == '}') return;
        }
    }
}

std::optional<RecordText> RecordSplitter::next() {
    if (find_record()) {
        pass_record();
    } else if (std::exchange(in_array_, false)) {
        record_->fault = "the input ends before its array is closed";
    } else {
        return std::nullopt;
    }
    if (record_->text.size() > max_line_bytes) {
        record_->fault =
            "longer than the limit of " + std::to_string(max_line_bytes >> 20) + " MiB";
    }
    record_->text.erase(record_->text.find_last_not_of(" \t\n") + 1);
    return std::exchange(record_, std::nullopt);
}

}  // namespace carom
