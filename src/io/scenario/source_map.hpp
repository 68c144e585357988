#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "carom/io/json/json.hpp"
#include "carom/model/problem.hpp"

namespace carom {

/// Where the values of a scenario stand in its file, kept after the JSON itself is gone.
class SourceMap {
public:
    std::string file;

    /// Gives a problem that has only a path the place of that value or, if it was left out, of the
    /// nearest value around it.
    [[nodiscard]] Problem locate(Problem problem) const;
};

}  // namespace carom
