#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace carom {

/// Reads the numbers of one CSV file as a spreadsheet in any locale writes them: 1234.5, 1234,5,
/// 1,234.5, 1.234,5 or 1 234,5. The mark in 1,234 could be either kind, so it takes the meaning
/// that the file's other numbers give it.
class LocalNumbers {
public:
    struct Result {
        std::optional<double> number;
        bool is_ambiguous = false;
    };

    /// Where commas separate the cells, a doubtful comma is never assumed to be a decimal one.
    explicit LocalNumbers(bool commas_separate = true) : commas_separate_(commas_separate) {}

    [[nodiscard]] Result read(std::string_view cell);

private:
    [[nodiscard]] Result with_decimal_mark(char mark, std::string_view digits, bool is_certain);

    bool commas_separate_;
    char decimal_mark_ = 0;  ///< as the last number that left no doubt had it
    char assumed_mark_ = 0;  ///< taken as decimal before any had
    std::string plain_;
    std::string spelt_;
};

}  // namespace carom
