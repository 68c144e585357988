#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "carom/io/scenario/override.hpp"

namespace carom::inversion {

/// A number of a scenario that is to be found, and the range in which to look.
struct Unknown {
    Override change;  ///< the path, with no value
    double low = 0;
    double high = 0;
};

/// A value for each unknown, as a share of its range. The optimisers see only this unit cube.
using Point = std::vector<double>;

/// `PATH=LOW:HIGH`, as given to `option`. Throws InputError.
[[nodiscard]] Unknown parse_unknown(std::string_view assignment, const std::string& option);

/// In the scenario's own units.
[[nodiscard]] std::vector<double> values_at(std::span<const Unknown> unknowns, const Point& point);

}  // namespace carom::inversion
