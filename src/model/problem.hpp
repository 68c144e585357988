#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace carom {

/// One thing that is wrong with an input, and where.
struct Problem {
    std::string path;        ///< into the scenario, such as "bodies[3].radius"; may be empty
    std::string message;     ///< the cause and, where there is one, the remedy
    std::string file{};      ///< the file or option at fault, where known
    std::size_t line = 0;    ///< from 1; 0 where unknown
    std::size_t column = 0;  ///< from 1; 0 where unknown
};

/// "file:line:column: path: message", less the parts that are unknown.
[[nodiscard]] std::string describe(const Problem& problem);

/// The input cannot be used. `what()` describes every problem, one to a line.
class InputError : public std::runtime_error {
public:
    explicit InputError(std::vector<Problem> problems);
    explicit InputError(Problem problem);

    [[nodiscard]] const std::vector<Problem>& problems() const { return problems_; }

private:
    std::vector<Problem> problems_;
};

/// A run or a write could not finish.
class RunError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The shortest text that reads back as `value`, in any locale.
[[nodiscard]] std::string number_text(double value);

/// A measured value, to the four figures that a message needs.
[[nodiscard]] std::string rounded_text(double value);

}  // namespace carom
