#include "carom/analysis/sweep/row_reader.hpp"

#include <algorithm>

#include "carom/model/problem.hpp"

namespace carom {

bool SweepRowReader::next() {
    row_.clear();
    ++line_;
    is_whole_ = false;
    bool quoted = false;
    for (std::string_view text = text_.peek(); !text.empty(); text = text_.peek()) {
        const std::size_t end = text.find('\n');
        const std::string_view part = text.substr(0, end == text.npos ? end : end + 1);
        if (row_.size() > max_line_bytes) refuse("the row is too long to be a sweep's");
        row_ += part;
        text_.skip(part.size());
        if (!row_.starts_with('{')) quoted ^= std::ranges::count(part, '"') % 2 == 1;
        if (quoted || !part.ends_with('\n')) continue;
        row_.resize(row_.size() - (row_.ends_with("\r\n") ? 2 : 1));
        return is_whole_ = true;
    }
    return !row_.empty();
}

void SweepRowReader::refuse(std::string message) const {
    throw InputError(Problem{.message = std::move(message), .file = name(), .line = line_});
}

}  // namespace carom
