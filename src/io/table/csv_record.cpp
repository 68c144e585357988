#include "carom/io/table/csv_record.hpp"

namespace carom {

bool CsvRecord::start(std::string_view line) {
    text_.clear();
    ends_.clear();
    in_quotes_ = false;
    return resume(line);
}

bool CsvRecord::resume(std::string_view line) {
    while (true) {
        if (!in_quotes_) {
            while (!line.empty() && is_padding(line[0])) line.remove_prefix(1);
            if (line.starts_with("=\"")) line.remove_prefix(1);  // how Excel is told to keep text
            in_quotes_ = line.starts_with('"');
            if (in_quotes_) line.remove_prefix(1);
        }
        take_quoted(line);
        if (in_quotes_) return false;
        take_plain(line);
        ends_.push_back(text_.size());
        if (line.empty()) return true;
        line.remove_prefix(1);
    }
}

std::string_view CsvRecord::operator[](std::size_t cell) const {
    if (cell >= ends_.size()) return {};
    const std::size_t begin = cell == 0 ? 0 : ends_[cell - 1];
    return {text_.data() + begin, ends_[cell] - begin};
}

bool CsvRecord::is_padding(char letter) const {
    return letter == ' ' || letter == '\r' || letter == '\n' ||
           (letter == '\t' && separator_ != '\t');
}

/// Up to and including the closing quote, or all that there is.
void CsvRecord::take_quoted(std::string_view& rest) {
    while (in_quotes_ && !rest.empty()) {
        const char letter = rest[0];
        rest.remove_prefix(1);
        if (letter == '"') {
            in_quotes_ = rest.starts_with('"');
            if (!in_quotes_) return;
            rest.remove_prefix(1);
        }
        text_ += letter;
    }
}

/// Up to the next separator.
void CsvRecord::take_plain(std::string_view& rest) {
    const std::size_t end = separator_ == ' ' ? rest.find_first_of(" \t") : rest.find(separator_);
    std::string_view cell = rest.substr(0, end);
    rest.remove_prefix(cell.size());
    while (!cell.empty() && is_padding(cell.back())) cell.remove_suffix(1);
    text_ += cell;
}

}  // namespace carom
