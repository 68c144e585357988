#pragma once

#include <string>
#include <vector>

#include "carom/cli/command.hpp"

namespace carom::cli {

/// Sorts the words that follow a command's name into options and operands. Throws InputError.
[[nodiscard]] Arguments parse_arguments(const Command& command, std::vector<std::string> words);

}  // namespace carom::cli
