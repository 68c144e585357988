#pragma once

#include <deque>
#include <string>

#include "carom/io/text/text_source.hpp"

namespace carom {

/// The lines of a table, with a look ahead. Each keeps its line end, which within the quotes of CSV
/// is part of the text, so only the end of the input gives an empty one.
class TableLines {
public:
    explicit TableLines(TextSource& source) : source_(source) {}

    [[nodiscard]] const std::string& name() const { return source_.name(); }

    /// False at the end of the input.
    bool read(std::string& line);

    /// The line that `read` will give after `skipped` others.
    [[nodiscard]] const std::string& ahead(std::size_t skipped = 0);

    /// Of the last line read, from 1.
    [[nodiscard]] std::size_t number() const { return number_; }

private:
    void fetch(std::string& line);

    TextSource& source_;
    std::deque<std::string> ahead_;
    std::size_t number_ = 0;
};

}  // namespace carom
