#pragma once

#include <string>

#include "carom/io/text/text_source.hpp"

namespace carom {

/// The lines of a sweep's table as they were written. A CSV row goes on while a quote is open.
class SweepRowReader {
public:
    explicit SweepRowReader(const std::string& path) : text_(path) {}

    /// Moves to the next row or header, which has no line end. It may have been cut off.
    bool next();

    [[nodiscard]] const std::string& row() const { return row_; }
    [[nodiscard]] bool is_whole() const { return is_whole_; }
    [[nodiscard]] const std::string& name() const { return text_.name(); }

    /// Throws an InputError that points at the row.
    [[noreturn]] void refuse(std::string message) const;

private:
    TextSource text_;
    std::string row_;
    std::size_t line_ = 0;
    bool is_whole_ = false;
};

}  // namespace carom
