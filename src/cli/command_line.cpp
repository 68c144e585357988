#include "carom/cli/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <span>

#include "carom/io/text/spelling.hpp"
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
    if (option.value.empty()) return parser.add_flag(names);
    return parser.add_option(names)->expected(1)->take_all();
}

/// CLI11 would take the next option for a value that was left out.
void check_values(const Command& command, const Option& option,
                  std::span<const std::string> words) {
    const std::string name(option.name);
    for (std::size_t at = 0; at < words.size() && words[at] != "--"; ++at) {
        const std::size_t equals = words[at].find('=');
        const std::string typed = words[at].substr(0, equals);
        if (typed.empty() || (typed != name && typed != option.alias)) continue;

        const bool is_joined = equals != std::string::npos;
        if (option.value.empty()) {
            if (is_joined) refuse_usage(command, name + " takes no value");
            continue;
        }
        const bool is_followed =
            at + 1 < words.size() && !words[at + 1].empty() && !words[at + 1].starts_with("--");
        if (is_joined ? words[at].size() == equals + 1 : !is_followed) {
            refuse_usage(command, name + " needs a value: " + std::string(option.value));
        }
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
    for (const Option& option : command.options) {
        check_values(command, option, words);
        declared.push_back(declare_option(parser, option));
    }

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
        const Option& option = command.options[index];
        if (values.size() > 1 && !option.repeats && !option.value.empty()) {
            refuse_usage(command, std::string(option.name) + " is given more than once");
        }
        arguments.options.emplace(option.name, values);
    }
    arguments.operands = operands_among(command, parser.remaining());
    return arguments;
}

}  // namespace carom::cli
