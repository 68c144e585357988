#include "carom/cli/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "carom/io/spelling.hpp"
#include "carom/model/problem.hpp"

namespace carom::cli {
namespace {

[[noreturn]] void refuse_usage(const Command& command, const std::string& message) {
    const std::string name = command.name.empty() ? "carom" : "carom " + std::string(command.name);
    throw InputError(Problem{.message = message + " (see `" + name + " --help`)"});
}

CLI::Option* declare_option(CLI::App& parser, const Option& option) {
    std::string names(option.name);
    if (!option.alias.empty()) names.append(",").append(option.alias);
    if (option.value.empty()) return parser.add_flag(names)->disable_flag_override();
    return parser.add_option(names)->expected(1)->take_all();
}

void check_values(const Command& command, const Option& option,
                  const std::vector<std::string>& values) {
    const std::string name(option.name);
    if (values.size() > 1 && !option.repeats && !option.value.empty()) {
        refuse_usage(command, name + " is given more than once");
    }
    for (const std::string& value : values) {
        if (!value.starts_with("--") && !value.empty()) continue;  // or else it was left out
        refuse_usage(command, name + " needs a value: " + std::string(option.value));
    }
}

[[noreturn]] void refuse_unknown_option(const Command& command, const std::string& word) {
    const std::string typed = word.substr(0, word.find('='));
    std::vector<std::string_view> names{"--help"};
    for (const Option& option : command.options) names.push_back(option.name);
    const std::string hint = suggestion(typed, names);
    refuse_usage(command,
                 "unknown option " + in_quotes(typed) + (hint.ends_with('?') ? "; " + hint : ""));
}

/// CLI11 leaves over the operands, unknown options, and the "--" after which all are operands.
std::vector<std::string> operands_among(const Command& command, std::vector<std::string> words) {
    const auto mark = std::ranges::find(words, "--");
    for (auto word = words.begin(); word != mark; ++word) {
        if (word->size() > 1 && word->starts_with('-')) refuse_unknown_option(command, *word);
    }
    if (mark != words.end()) words.erase(mark);

    const Operands& wanted = command.operands;
    if (std::ssize(words) < wanted.least)
        refuse_usage(command, "expected " + std::string(wanted.usage));
    if (wanted.most != Operands::any_number && std::ssize(words) > wanted.most) {
        refuse_usage(command, "unexpected argument " + in_quotes(words[wanted.most]));
    }
    return words;
}

}  // namespace

Arguments parse_arguments(const Command& command, std::vector<std::string> words) {
    CLI::App parser;
    parser.set_help_flag();
    parser.allow_extras();
    std::vector<const CLI::Option*> declared;
    declared.reserve(command.options.size());
    for (const Option& option : command.options) declared.push_back(declare_option(parser, option));

    try {
        std::ranges::reverse(words);  // CLI11 takes them from the back
        parser.parse(std::move(words));
    } catch (const CLI::ParseError& error) {
        refuse_usage(command, error.what());
    }

    Arguments arguments;
    for (std::size_t index = 0; index < declared.size(); ++index) {
        const std::vector<std::string>& values = declared[index]->results();
        if (values.empty()) continue;
        check_values(command, command.options[index], values);
        arguments.options.emplace(command.options[index].name, values);
    }
    arguments.operands = operands_among(command, parser.remaining());
    return arguments;
}

}  // namespace carom::cli
