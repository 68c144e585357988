#include "carom/analysis/sweep/axis.hpp"

#include <cmath>
#include <optional>
#include <string>

#include "carom/io/text/spelling.hpp"
#include "carom/math/constants.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

constexpr const char* vary_option = "--vary";

/// Splits at each `separator` that is outside quotes and brackets.
std::vector<std::string_view> split_values(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    std::size_t start = 0;
    int depth = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '"') quoted = !quoted;
        if (quoted) {
            if (letter == '\\') ++at;
        } else if (letter == '[' || letter == '{' || letter == '(') {
            ++depth;
        } else if (letter == ']' || letter == '}' || letter == ')') {
            --depth;
        } else if (letter == separator && depth == 0) {
            parts.push_back(text.substr(start, at - start));
            start = at + 1;
        }
    }
    parts.push_back(text.substr(start));
    return parts;
}

/// Empty unless every part is a finite number.
std::vector<double> finite_numbers(const std::vector<std::string_view>& parts) {
    std::vector<double> numbers;
    for (const std::string_view part : parts) {
        const std::optional<double> number = typed_number(part);
        if (!number || !std::isfinite(*number)) return {};
        numbers.push_back(*number);
    }
    return numbers;
}

}  // namespace

Axis::Axis(std::string_view assignment) {
    const auto [path, values] = split_assignment(assignment, vary_option);
    change_ = {vary_option, std::string(path), parse_path(path, vary_option), {}};
    const std::string_view text = without_spaces(values);
    if (!read_draw(text) && !read_range(text)) read_list(text);
}

void Axis::refuse(std::string message) const {
    throw InputError(Problem{change_.path, std::move(message), vary_option});
}

bool Axis::read_draw(std::string_view text) {
    const std::size_t open = text.find('(');
    if (open == std::string_view::npos) return false;
    const bool is_normal = same_word(text.substr(0, open), "normal");
    const bool is_known = is_normal || same_word(text.substr(0, open), "uniform");
    const std::vector<double> numbers =
        finite_numbers(split_values(text.substr(open + 1, text.size() - open - 2), ','));
    if (!is_known && (numbers.size() != 2 || text.find_first_of(",\"[{") < open)) return false;
    if (!is_known || !text.ends_with(')') || numbers.size() != 2) {
        refuse("a draw is uniform(LOW,HIGH) or normal(MEAN,DEVIATION), not " + in_quotes(text));
    }
    if (is_normal && numbers[1] < 0) refuse("a standard deviation cannot be negative");
    if (!is_normal && numbers[1] < numbers[0]) refuse("uniform(LOW,HIGH) needs LOW <= HIGH");
    values_ = Draw{is_normal, numbers[0], numbers[1]};
    return true;
}

bool Axis::read_range(std::string_view text) {
    const std::vector<std::string_view> parts = split_values(text, ':');
    if (parts.size() == 1 || !typed_number(parts.front())) return false;
    const std::vector<double> numbers = finite_numbers(parts);
    if (numbers.size() != 2 && numbers.size() != 3) {
        refuse("a range is FIRST:LAST:STEP, not " + in_quotes(text));
    }
    const double first = numbers[0];
    const double last = numbers[1];
    const double step = numbers.size() == 3 ? numbers[2] : 1;
    const double steps = (last - first) / step;
    if (step == 0 || steps < 0) refuse("the step of " + in_quotes(text) + " never reaches its end");
    if (steps >= max_sweep_runs) {
        refuse("the range has more values than the limit of " + number_text(max_sweep_runs));
    }
    // The last value counts if only the rounding of the three numbers puts it past the end.
    const double rounding = 4 * epsilon * (std::abs(first) + std::abs(last)) / std::abs(step);
    size_ = static_cast<std::uint64_t>(steps + std::min(rounding, 0.5)) + 1;
    const double sign = step < 0 ? -1 : 1;
    values_ = Range{FrameClock(sign * first, sign * step), sign};
    return true;
}

void Axis::read_list(std::string_view text) {
    Json::Array list;
    for (const std::string_view item : split_values(text, ',')) {
        if (without_spaces(item).empty()) refuse("a value is missing in " + in_quotes(text));
        list.push_back(parse_option_value(item, vary_option));
    }
    size_ = list.size();
    values_ = std::move(list);
}

Json Axis::operator[](std::uint64_t index) const {
    if (const auto* range = std::get_if<Range>(&values_)) {
        return {range->sign * range->ascending[index] + 0.0};
    }
    return std::get<Json::Array>(values_)[index];
}

double Axis::draw(Random random) const {
    const auto& [is_normal, first, second] = std::get<Draw>(values_);
    return is_normal ? first + second * random.normal() : random.uniform(first, second);
}

}  // namespace carom
