#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace carom {

/// A result: nothing, a flag, a count, a number, text, the components of a vector, or ids.
using Value = std::variant<std::monostate, bool, std::uint64_t, double, std::string,
                           std::vector<double>, std::vector<std::string>>;

void append_json(std::string& out, const Value& value);

}  // namespace carom
