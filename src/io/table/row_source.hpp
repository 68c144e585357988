#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/io/text/text_source.hpp"

namespace carom {

/// One format behind a TableReader, which describes the members.
class RowSource {
public:
    explicit RowSource(TextSource& source) : source_(source) {}
    RowSource(const RowSource&) = delete;
    RowSource& operator=(const RowSource&) = delete;
    virtual ~RowSource() = default;

    [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
    [[nodiscard]] std::size_t line() const { return line_; }

    virtual bool next() = 0;
    virtual std::string_view text(std::size_t column) = 0;
    virtual std::optional<double> as_number(std::size_t column) = 0;

    /// Throws an InputError that points at the current line and, if one is named, a column.
    [[noreturn]] void refuse(std::string message, std::string column = {}) const;

protected:
    /// Refuses a second column of the same name.
    void add_column(std::string_view heading);

    TextSource& source_;
    std::vector<std::string> columns_;
    std::size_t line_ = 0;
};

/// A heading as carom would spell it: `Time (s)` is `t`, and `V_x` is `vx`.
[[nodiscard]] std::string column_named(std::string_view heading);

[[nodiscard]] bool is_known_column(std::string_view column);

[[nodiscard]] std::unique_ptr<RowSource> csv_rows(TextSource& source);
[[nodiscard]] std::unique_ptr<RowSource> json_rows(TextSource& source);

}  // namespace carom
