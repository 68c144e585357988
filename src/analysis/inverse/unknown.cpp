#include "carom/analysis/inverse/unknown.hpp"

#include <algorithm>
#include <cmath>

#include "carom/io/text/spelling.hpp"
#include "carom/model/problem.hpp"

namespace carom::inversion {

Unknown parse_unknown(std::string_view assignment, const std::string& option) {
    const auto [path, range] = split_assignment(assignment, option);
    const Override change{option, std::string(path), parse_path(path, option), {}};
    const auto refuse = [&](const std::string& message) {
        throw InputError(Problem{change.path, message, option});
    };

    const std::size_t colon = range.find(':');
    const std::optional<double> low = typed_number(range.substr(0, colon));
    const std::optional<double> high =
        colon == std::string_view::npos ? std::nullopt : typed_number(range.substr(colon + 1));
    if (!low || !high || !std::isfinite(*high - *low)) {
        refuse("a range is LOW:HIGH, two finite numbers, not " + in_quotes(range));
    }
    if (*low == *high)
        refuse("the range " + in_quotes(range) + " is empty; fix a value with --set");
    if (*low > *high) refuse("the range " + in_quotes(range) + " is empty; LOW comes first");
    return {change, *low, *high};
}

std::vector<double> values_at(std::span<const Unknown> unknowns, const Point& point) {
    std::vector<double> values(point.size());
    for (std::size_t index = 0; index < point.size(); ++index) {
        const auto& [change, low, high] = unknowns[index];
        values[index] = std::min(high, low + point[index] * (high - low));
    }
    return values;
}

}  // namespace carom::inversion
