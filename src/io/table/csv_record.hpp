#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace carom {

/// The cells of one record of CSV (RFC 4180), unquoted, and without the blanks around them.
class CsvRecord {
public:
    /// A space as the separator stands for any run of blanks.
    explicit CsvRecord(char separator) : separator_(separator) {}

    /// Splits a line, which may have its line end. False if it ends within quotes.
    bool start(std::string_view line);

    /// Goes on with the next line of a record that ended within quotes.
    bool resume(std::string_view line);

    [[nodiscard]] char separator() const { return separator_; }
    [[nodiscard]] std::size_t bytes() const { return text_.size(); }
    [[nodiscard]] std::size_t size() const { return ends_.size(); }
    [[nodiscard]] bool is_blank() const { return text_.empty(); }

    /// Empty past the last cell.
    [[nodiscard]] std::string_view operator[](std::size_t cell) const;

private:
    [[nodiscard]] bool is_padding(char letter) const;
    void take_quoted(std::string_view& rest);
    void take_plain(std::string_view& rest);

    char separator_;
    bool in_quotes_ = false;
    std::string text_;  ///< the cells, end to end
    std::vector<std::size_t> ends_;
};

}  // namespace carom
