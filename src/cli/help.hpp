#pragma once

#include <span>
#include <string>

#include "carom/cli/command.hpp"

/// The texts that are made from the descriptions of the commands. `program` describes carom itself,
/// as a command with no name.
namespace carom::cli {

inline const Option help_option{"--help", "", "Show this help.", "-h"};

/// Such as "carom 1.1.0".
[[nodiscard]] std::string version_text();

/// Such as "carom run SCENARIO [OPTION...]".
[[nodiscard]] std::string usage_of(const Command& command);

/// Such as "--timestep, --dt TIME".
[[nodiscard]] std::string usage_of(const Option& option);

/// An option's help, and its choices.
[[nodiscard]] std::string meaning_of(const Option& option);

/// What --help prints. `commands` are those to list.
[[nodiscard]] std::string help_text(const Command& command, std::span<const Command> commands = {});

/// In the troff source that `man` reads.
[[nodiscard]] std::string manual_page(const Command& program, std::span<const Command> commands);

[[nodiscard]] std::string bash_completion(const Command& program,
                                          std::span<const Command> commands);
[[nodiscard]] std::string zsh_completion(const Command& program, std::span<const Command> commands);

}  // namespace carom::cli
