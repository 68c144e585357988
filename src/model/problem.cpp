#include "carom/model/problem.hpp"

#include <array>
#include <charconv>
#include <utility>

namespace carom {
namespace {

std::string describe_all(const std::vector<Problem>& problems) {
    std::string text;
    for (const Problem& problem : problems) text += (text.empty() ? "" : "\n") + describe(problem);
    return text;
}

}  // namespace

std::string describe(const Problem& problem) {
    std::string text = problem.file;
    if (problem.line > 0) text += (text.empty() ? "line " : ":") + std::to_string(problem.line);
    if (problem.column > 0) text += ":" + std::to_string(problem.column);
    if (!text.empty()) text += ": ";
    if (!problem.path.empty()) text += problem.path + ": ";
    return text + problem.message;
}

InputError::InputError(std::vector<Problem> problems)
    : std::runtime_error(describe_all(problems)), problems_(std::move(problems)) {}

InputError::InputError(Problem problem) : InputError(std::vector<Problem>{std::move(problem)}) {}

std::string number_text(double value) {
    std::array<char, 32> digits{};
    return {digits.data(),
            std::to_chars(digits.data(), digits.data() + digits.size(), value + 0.0).ptr};
}

std::string rounded_text(double value) {
    std::array<char, 32> digits{};
    char* const first = digits.data();
    return {first,
            std::to_chars(first, first + digits.size(), value, std::chars_format::general, 4).ptr};
}

}  // namespace carom
