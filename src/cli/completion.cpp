#include "carom/cli/help.hpp"

namespace carom::cli {
namespace {

std::string spaced_words(std::span<const std::string_view> words) {
    std::string out;
    for (const std::string_view word : words) out.append(out.empty() ? "" : " ").append(word);
    return out;
}

std::vector<Option> options_with_help(const Command& command) {
    std::vector<Option> options = command.options;
    options.push_back(help_option);
    return options;
}

std::vector<std::string_view> spellings_of(const Option& option) {
    if (option.alias.empty()) return {option.name};
    return {option.name, option.alias};
}

bool takes_file(const Option& option) {
    return option.value == "FILE" || option.value == "TRAJECTORY";
}

/// One arm of a `case` on the command, which sets `words`. Where none is set, bash offers files.
std::string bash_arm(const Command& command, std::string_view pattern, const Operands& operands) {
    std::vector<std::string_view> names;
    std::string out = "    " + std::string(pattern) + ")\n        case $previous in\n";
    for (const Option& option : options_with_help(command)) {
        for (const std::string_view name : spellings_of(option)) {
            names.push_back(name);
            if (option.value.empty()) continue;
            out.append("        ").append(name).append(") ");
            out += takes_file(option) ? "return ;;\n"
                                      : "words='" + spaced_words(option.choices) + "' ;;\n";
        }
    }
    const bool takes_files = operands.most != 0 && operands.choices.empty();
    out += "        *) if [[ $current == -* ]]; then words='" + spaced_words(names) + "'; else ";
    out += takes_files ? "return" : "words='" + spaced_words(operands.choices) + "'";
    return out + "; fi ;;\n        esac\n        ;;\n";
}

/// For the inside of single quotes, in a specification for `_arguments`.
std::string zsh_text(std::string_view text) {
    std::string out;
    for (const char letter : text) {
        if (letter == '[' || letter == ']' || letter == ':' || letter == '\\') out += '\\';
        out += letter == '\'' ? "'\\''" : std::string(1, letter);
    }
    return out;
}

std::string zsh_action(std::span<const std::string_view> choices, bool files) {
    return !choices.empty() ? '(' + spaced_words(choices) + ')' : files ? "_files" : " ";
}

std::string zsh_options(const Command& command) {
    std::string out = "_arguments";
    for (const Option& option : options_with_help(command)) {
        const std::string_view first_sentence = option.help.substr(0, option.help.find(". "));
        for (const std::string_view name : spellings_of(option)) {
            out.append(" \\\n    '").append(option.repeats ? "*" : "").append(name);
            out += '[' + zsh_text(first_sentence) + ']';
            if (!option.value.empty()) {
                out += ':' + zsh_text(option.value) + ':' +
                       zsh_action(option.choices, takes_file(option));
            }
            out += '\'';
        }
    }
    return out;
}

}  // namespace

std::string bash_completion(const Command& program, std::span<const Command> commands) {
    std::string out = R"sh(# bash completion for carom
_carom() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words command=
    ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}
    COMPREPLY=()
    case $command in
)sh";
    Operands names;
    for (const Command& command : commands) {
        out += bash_arm(command, command.name, command.operands);
        names.choices.push_back(command.name);
    }
    return out + bash_arm(program, "*", names) + R"sh(    esac
    compopt +o default 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _carom carom
)sh";
}

std::string zsh_completion(const Command& program, std::span<const Command> commands) {
    std::string out = "#compdef carom\n\nlocal context state state_descr line\nlocal -A opt_args\n";
    out += "local -a names=(\n";
    for (const Command& command : commands) {
        out.append("    '").append(command.name) += ':' + zsh_text(command.summary) + "'\n";
    }
    out += ")\n\n" + zsh_options(program) + R"sh( \
    '1:command:->name' '*::argument:->arguments' && return

case $state:$words[1] in
name:*) _describe command names ;;
)sh";
    for (const Command& command : commands) {
        out.append("arguments:").append(command.name) += ") " + zsh_options(command);
        if (command.operands.most != 0) {
            out += " \\\n    '*:" + zsh_text(command.operands.usage) + ':' +
                   zsh_action(command.operands.choices, true) + '\'';
        }
        out += " ;;\n";
    }
    return out + "esac\n";
}

}  // namespace carom::cli
