#include "carom/cli/help.hpp"

#include <algorithm>

namespace carom::cli {
namespace {

constexpr std::size_t help_width = 80;

/// Continues the last line of `out` with `text`, in lines that start at `indent`.
void append_wrapped(std::string& out, std::string_view text, std::size_t indent) {
    const auto column = [&] { return out.size() - (out.rfind('\n') + 1); };
    bool starts_line = true;
    while (!text.empty()) {
        const std::string_view word = text.substr(0, text.find_first_of(" \n"));
        if (!starts_line && column() + 1 + word.size() > help_width) out += '\n';
        starts_line = starts_line || column() == 0;
        out.append(starts_line ? indent - column() : 1, ' ').append(word);

        starts_line = text.substr(word.size()).starts_with('\n');
        if (starts_line) out += "\n\n";
        text.remove_prefix(std::min(text.size(), word.size() + 1));
    }
    out += '\n';
}

void append_help_entry(std::string& out, std::string_view term, std::string_view meaning,
                       std::size_t indent) {
    out.append("  ").append(term);
    if (term.size() + 4 > indent) out += '\n';
    append_wrapped(out, meaning, indent);
}

}  // namespace

std::string version_text() { return "carom " CAROM_VERSION; }

std::string usage_of(const Command& command) {
    std::string usage = "carom";
    if (!command.name.empty()) usage.append(" ").append(command.name);
    if (!command.operands.usage.empty()) usage.append(" ").append(command.operands.usage);
    return command.options.empty() ? usage : usage + " [OPTION...]";
}

std::string usage_of(const Option& option) {
    std::string usage(option.name);
    if (!option.alias.empty()) usage.append(", ").append(option.alias);
    if (!option.value.empty()) usage.append(" ").append(option.value);
    return usage;
}

std::string meaning_of(const Option& option) {
    std::string meaning(option.help);
    for (const std::string_view& choice : option.choices) {
        meaning.append(&choice == option.choices.data() ? " Choices: " : ", ").append(choice);
    }
    return option.choices.empty() ? meaning : meaning + '.';
}

std::string help_text(const Command& command, std::span<const Command> commands) {
    constexpr std::size_t command_indent = 13;
    constexpr std::size_t option_indent = 27;

    std::string out = "Usage: " + usage_of(command) + "\n\n";
    append_wrapped(out, std::string(command.summary) + '.', 0);
    if (!command.description.empty()) append_wrapped(out += '\n', command.description, 0);

    if (!commands.empty()) out += "\nCommands:\n";
    for (const Command& each : commands)
        append_help_entry(out, each.name, each.summary, command_indent);

    if (!command.operands.help.empty()) {
        out += "\nArguments:\n";
        append_help_entry(out, command.operands.usage, command.operands.help, option_indent);
    }

    out += "\nOptions:\n";
    for (const Option& option : command.options) {
        append_help_entry(out, usage_of(option), meaning_of(option), option_indent);
    }
    append_help_entry(out, usage_of(help_option), help_option.help, option_indent);

    out += "\nExamples:\n";
    for (const Example& example : command.examples) {
        out.append("  ").append(example.line).append("\n");
        append_wrapped(out, example.purpose, 6);
    }
    return out;
}

}  // namespace carom::cli
