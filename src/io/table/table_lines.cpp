#include "carom/io/table/table_lines.hpp"

#include <algorithm>

#include "carom/model/problem.hpp"

namespace carom {

bool TableLines::read(std::string& line) {
    if (ahead_.empty()) {
        fetch(line);
    } else {
        line = std::move(ahead_.front());
        ahead_.pop_front();
    }
    number_ += line.empty() ? 0 : 1;
    return !line.empty();
}

const std::string& TableLines::ahead(std::size_t skipped) {
    while (ahead_.size() <= skipped) {
        std::string line;
        fetch(line);
        ahead_.push_back(std::move(line));
    }
    return ahead_[skipped];
}

void TableLines::fetch(std::string& line) {
    line.clear();
    for (auto chunk = source_.peek(); !chunk.empty(); chunk = source_.peek()) {
        if (line.ends_with('\r') && chunk[0] != '\n') return;
        const auto end = std::ranges::find_if(
            chunk, [](char letter) { return letter == '\n' || letter == '\r'; });
        const std::size_t length = std::min<std::size_t>(end - chunk.begin() + 1, chunk.size());
        line += chunk.substr(0, length);
        source_.skip(length);
        if (line.ends_with('\n')) return;
        if (line.size() > max_line_bytes) {
            throw InputError(Problem{.message = "the line is longer than the limit of " +
                                                std::to_string(max_line_bytes >> 20) + " MiB",
                                     .file = name(),
                                     .line = number_ + ahead_.size() + 1});
        }
    }
}

}  // namespace carom
