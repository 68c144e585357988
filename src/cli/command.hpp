#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace carom::cli {

/// A command returns one of these, or throws InputError (`bad_input`) or RunError (`unfinished`).
enum class Status : std::uint8_t {
    done = 0,
    failed = 1,      ///< a check, a diff, a search or --verify
    bad_input = 2,   ///< or bad usage
    unfinished = 3,  ///< the run or a write could not finish
};

struct Option {
    std::string_view name;   ///< "--timestep"
    std::string_view value;  ///< as help shows it; empty for a flag. "FILE" completes file names
    std::string_view help;
    std::string_view alias{};                 ///< "--dt", "-o"
    std::vector<std::string_view> choices{};  ///< for help and completion; the command checks them
    bool repeats = false;
};

/// The words of a command line that are not options.
struct Operands {
    static constexpr int any_number = -1;

    std::string_view usage{};  ///< "SCENARIO", "PATH...", "[FILE]"
    std::string_view help{};
    int least = 0;
    int most = 0;
    std::vector<std::string_view> choices{};  ///< to complete in place of file names
};

struct Example {
    std::string_view line;  ///< "carom run break.json --summary -"
    std::string_view purpose;
};

/// What was typed. Options are asked for by their `name`; a bad value throws InputError.
struct Arguments {
    std::vector<std::string> operands;
    std::map<std::string, std::vector<std::string>, std::less<>> options;

    [[nodiscard]] bool has(std::string_view option) const;
    [[nodiscard]] std::optional<std::string> text(std::string_view option) const;

    /// Every value of an option that repeats.
    [[nodiscard]] std::vector<std::string> all(std::string_view option) const;

    /// The items of a comma-separated value, in which an item may be quoted as in CSV.
    [[nodiscard]] std::vector<std::string> list(std::string_view option) const;

    /// A finite number or a fraction.
    [[nodiscard]] std::optional<double> number(std::string_view option) const;
    [[nodiscard]] std::optional<double> non_negative(std::string_view option) const;

    /// A whole number from `least` to `most`.
    [[nodiscard]] std::optional<std::uint64_t> count(std::string_view option, std::uint64_t least,
                                                     std::uint64_t most) const;
};

/// All there is to know of a command: parsing, --help, the manual page and the completion scripts
/// are made from this.
struct Command {
    std::string_view name;
    std::string_view summary;      ///< one line, with no full stop
    std::string_view description;  ///< paragraphs, with a newline between them
    Operands operands;
    std::vector<Option> options;
    std::vector<Example> examples;  ///< at least one
    Status (*run)(const Arguments&);
};

/// Throws the InputError "OPTION: message".
[[noreturn]] void refuse_option(std::string_view option, std::string message);

/// Prints "carom: warning: message" on standard error.
void warn(std::string_view message);

}  // namespace carom::cli
