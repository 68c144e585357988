#include "carom/analysis/sweep/axis.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>

#include "carom/io/text/spelling.hpp"
#include "carom/math/portable.hpp"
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

/// Empty unless every part is a number, and the first `finite` of them are finite.
std::vector<double> typed_numbers(const std::vector<std::string_view>& parts, std::size_t finite) {
    std::vector<double> numbers;
    for (const std::string_view part : parts) {
        const std::optional<double> number = typed_number(part);
        if (!number || std::isnan(*number) || (std::isinf(*number) && numbers.size() < finite)) {
            return {};
        }
        numbers.push_back(*number);
    }
    return numbers;
}

/// Drops the last digits, which hold the error of exp and log, so that 0.001 reads as typed.
double with_twelve_digits(double value) {
    std::array<char, 32> text{};
    char* const first = text.data();
    char* const last =
        std::to_chars(first, first + text.size(), value, std::chars_format::general, 12).ptr;
    return typed_number({first, last}).value_or(value);
}

/// A standard normal draw between two bounds, by rejection from a uniform one (Robert, "Simulation
/// of truncated normal variables", 1995). The bounds are first narrowed to where the density is
/// at least exp(-40) of its peak. That leaves out less than one draw in 2^53, and keeps about one
/// try in 40 or more, however far into a tail they lie.
double truncated_normal(Random& random, double low, double high) {
    const double peak = std::clamp(0.0, low, high);
    const double reach = std::sqrt(square(peak) + 2 * 40);
    while (true) {
        const double z = random.uniform(std::max(low, -reach), std::min(high, reach));
        if (random.uniform() < portable::exp((peak - z) * (peak + z) / 2)) return z;
    }
}

}  // namespace

Axis::Axis(std::string_view assignment) {
    const auto [path, values] = split_assignment(assignment, vary_option);
    change_ = {vary_option, std::string(path), parse_path(path, vary_option), {}};
    const std::string_view text = without_spaces(values);
    if (!read_function(text) && !read_range(text)) read_list(text);
}

void Axis::refuse(std::string message) const {
    throw InputError(Problem{change_.path, std::move(message), vary_option});
}

bool Axis::read_function(std::string_view text) {
    const std::size_t open = text.find('(');
    if (open == std::string_view::npos) return false;
    const std::string_view name = text.substr(0, open);
    const bool is_log = same_word(name, "log");
    const bool is_normal = same_word(name, "normal");
    const bool is_known = is_log || is_normal || same_word(name, "uniform");
    const std::vector<double> numbers = typed_numbers(
        split_values(text.substr(open + 1, text.size() - open - 2), ','), is_log ? 3 : 2);
    if (!is_known && (numbers.size() != 2 || text.find_first_of(",\"[{") < open)) return false;

    const std::size_t count = is_known && text.ends_with(')') ? numbers.size() : 0;
    if (is_log) {
        if (count != 3)
            refuse("a logarithmic range is log(FIRST,LAST,COUNT), not " + in_quotes(text));
        read_log_range(numbers);
    } else if (count == 2 || (count == 4 && is_normal)) {
        read_draw(is_normal, numbers);
    } else {
        refuse(
            "a draw is uniform(LOW,HIGH), normal(MEAN,DEVIATION) or "
            "normal(MEAN,DEVIATION,LOW,HIGH), not " +
            in_quotes(text));
    }
    return true;
}

void Axis::read_log_range(std::span<const double> numbers) {
    const double count = numbers[2];
    if (numbers[0] <= 0 || numbers[1] <= 0)
        refuse("the ends of a logarithmic range must be positive");
    if (count < 2 || count > max_sweep_runs || count != std::floor(count)) {
        refuse("log(FIRST,LAST,COUNT) needs a whole COUNT from 2 to " +
               number_text(max_sweep_runs));
    }
    size_ = static_cast<std::uint64_t>(count);
    values_ = LogRange{numbers[0], numbers[1]};
}

void Axis::read_draw(bool is_normal, std::span<const double> numbers) {
    constexpr int most_deviations = 100;  // a range that is farther out is a slip
    Draw draw{is_normal, numbers[0], numbers[1]};
    if (is_normal && draw.second < 0) refuse("a standard deviation cannot be negative");
    if (!is_normal && draw.second < draw.first) refuse("uniform(LOW,HIGH) needs LOW <= HIGH");
    if (numbers.size() == 4) {
        draw.low = numbers[2];
        draw.high = numbers[3];
        if (draw.high < draw.low) refuse("normal(MEAN,DEVIATION,LOW,HIGH) needs LOW <= HIGH");
        const double distance = std::abs(std::clamp(draw.first, draw.low, draw.high) - draw.first);
        if (distance / most_deviations > draw.second) {
            refuse("LOW to HIGH is more than " + std::to_string(most_deviations) +
                   " deviations from the mean");
        }
    }
    values_ = draw;
}

bool Axis::read_range(std::string_view text) {
    const std::vector<std::string_view> parts = split_values(text, ':');
    if (parts.size() == 1 || !typed_number(parts.front())) return false;
    const std::vector<double> numbers = typed_numbers(parts, parts.size());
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
    if (const auto* range = std::get_if<LogRange>(&values_)) {
        if (index == 0 || index == size_ - 1) return {index == 0 ? range->first : range->last};
        const double share = static_cast<double>(index) / static_cast<double>(size_ - 1);
        const double start = portable::log(range->first);
        return {with_twelve_digits(
            portable::exp(start + share * (portable::log(range->last) - start)))};
    }
    return std::get<Json::Array>(values_)[index];
}

double Axis::draw(Random random) const {
    const auto& [is_normal, first, second, low, high] = std::get<Draw>(values_);
    if (!is_normal) return random.uniform(first, second);
    if (second == 0 || (low == -infinity && high == infinity))
        return first + second * random.normal();
    const double z = truncated_normal(random, (low - first) / second, (high - first) / second);
    return std::clamp(first + second * z, low, high);  // against rounding alone
}

}  // namespace carom
