#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "carom/io/json/json.hpp"

namespace carom {

/// One step of a path such as `bodies["a.b"].position[0]`: a key, an id or an index.
struct PathStep {
    std::string name;
    std::optional<std::size_t> index;  ///< for `[3]`
};

/// Throws InputError, which names `origin`, if `text` is not a path.
[[nodiscard]] std::vector<PathStep> parse_path(std::string_view text, const std::string& origin);

/// A change to one value of a scenario.
struct Override {
    std::string origin;  ///< the option or file that asks for it, for messages
    std::string path;    ///< as typed
    std::vector<PathStep> steps;
    Json value;
};

/// A value from the command line: JSON, or else bare text such as `step` or `1/60`.
[[nodiscard]] Json parse_option_value(std::string_view text, const std::string& origin);

/// For an option that stands for a key: ("simulation.timestep", "1/60", "--timestep").
[[nodiscard]] Override make_override(std::string_view path, std::string_view value,
                                     const std::string& origin);

/// Splits `PATH=VALUE` at the first `=` that is not within the quotes of an id.
[[nodiscard]] std::pair<std::string_view, std::string_view> split_assignment(
    std::string_view assignment, const std::string& origin);

/// `PATH=JSON`, as `--set` takes it. Throws InputError.
[[nodiscard]] Override parse_override(std::string_view assignment);

}  // namespace carom
