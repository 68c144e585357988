#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <new>

#include "carom/cli/command_line.hpp"
#include "carom/cli/commands.hpp"
#include "carom/cli/help.hpp"
#include "carom/engine/verifier.hpp"
#include "carom/io/output/output_file.hpp"
#include "carom/io/text/escape.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/model/problem.hpp"

namespace carom::cli {
namespace {

Command program_description();

Status print_program_text(const std::string& text) {
    write_whole_file("-", text);
    return Status::done;
}

Status describe_program(const Arguments& arguments) {
    if (arguments.has("--version")) return print_program_text(version_text() + '\n');
    const Command program = program_description();
    const std::vector<Command> commands = all_commands();
    if (arguments.has("--manual")) return print_program_text(manual_page(program, commands));
    if (const auto shell = arguments.text("--completion")) {
        if (*shell == "bash") return print_program_text(bash_completion(program, commands));
        if (*shell == "zsh") return print_program_text(zsh_completion(program, commands));
        refuse_option("--completion", "expected bash or zsh, not " + in_quotes(*shell));
    }
    std::fputs(help_text(program, commands).c_str(), stderr);
    return Status::bad_input;
}

Command program_description() {
    return {
        .summary = "Simulate collisions of balls and rigid bodies, exactly and reproducibly",
        .description =
            "A scenario is a JSON file. `carom examples` lists some to start from, and `carom "
            "COMMAND --help` explains a command.\n"
            "Any input named - is standard input. Data goes to standard output and all else to "
            "standard error. The exit status is 0 when done, 1 when a check, a diff, a search or "
            "--verify "
            "failed, 2 for bad usage or input, and 3 when the run or a write could not finish.",
        .operands = {.usage = "COMMAND"},
        .options = {{"--version", "", "Print the version.", "-V"},
                    {"--manual", "", "Print the manual page, for `man -l -`."},
                    {"--completion", "SHELL", "Print a completion script.", {}, {"bash", "zsh"}}},
        .examples = {{"carom examples two-hit-one-45 | carom run -",
                      "Simulate a bundled scenario and print its trajectory."}},
        .run = describe_program,
    };
}

Command command_named(const std::string& name) {
    std::vector<std::string_view> names;
    for (Command& command : all_commands()) {
        if (command.name == name) return std::move(command);
        names.push_back(command.name);
    }
    const bool is_scenario = name.ends_with(".json");
    throw InputError(
        Problem{.message = "unknown command " + in_quotes(name) + "; " +
                           (is_scenario ? "to simulate it, use `carom run " + name + '`'
                                        : suggestion(name, names))});
}

Status dispatch(std::vector<std::string> words) {
    if (!words.empty() && words[0] == "help") {  // `carom help run` is `carom run --help`
        words.erase(words.begin());
        words.emplace_back(help_option.name);
    }
    const bool names_command = !words.empty() && !words[0].starts_with('-');
    const Command command = names_command ? command_named(words[0]) : program_description();
    if (names_command) words.erase(words.begin());

    const auto asks_for_help = [](const std::string& word) {
        return word == help_option.name || word == help_option.alias;
    };
    if (std::any_of(words.begin(), std::ranges::find(words, "--"), asks_for_help)) {
        return print_program_text(names_command ? help_text(command)
                                                : help_text(command, all_commands()));
    }
    return command.run(parse_arguments(command, std::move(words)));
}

Status report_failure(Status status, std::string_view message) {
    std::fprintf(stderr, "carom: %s\n", printable_text(message).c_str());
    return status;
}

Status run_program(std::vector<std::string> words) {
    try {
        return dispatch(std::move(words));
    } catch (const InputError& error) {
        for (const Problem& problem : error.problems())
            report_failure(Status::bad_input, describe(problem));
        return Status::bad_input;
    } catch (const VerifyError& error) {
        return report_failure(Status::failed, std::string("--verify failed: ") + error.what());
    } catch (const std::bad_alloc&) {
        return report_failure(Status::unfinished, "out of memory");
    } catch (const std::exception& error) {
        return report_failure(Status::unfinished, error.what());
    }
}

/// A standard stream that was left closed would give its number to the next file opened, and
/// messages would land in that file. Each is held by one that cannot be used in its direction.
void hold_closed_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) < 0)
            ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
}

}  // namespace
}  // namespace carom::cli

int main(int count, char** words) {
    carom::cli::hold_closed_streams();
    carom::install_signal_handlers();
    return static_cast<int>(carom::cli::run_program({words + std::min(count, 1), words + count}));
}
