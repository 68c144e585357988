#include "carom/cli/help.hpp"

namespace carom::cli {
namespace {

/// Text for troff, with the characters that it would otherwise interpret or typeset as others.
/// \& keeps a full stop at the start of a line from being read as a request.
std::string troff_text(std::string_view text) {
    std::string out = "\\&";
    for (const char letter : text) {
        switch (letter) {
            case '\\': out += "\\e"; break;
            case '-': out += "\\-"; break;
            case '\'': out += "\\(aq"; break;
            case '`': out += "\\(ga"; break;
            case '\n': out += "\n.PP\n\\&"; break;
            default: out += letter;
        }
    }
    return out;
}

std::string manual_entry(std::string_view term, std::string_view meaning) {
    return ".TP\n\\fB" + troff_text(term) + "\\fR\n" + troff_text(meaning) + '\n';
}

std::string manual_options(const Command& command) {
    std::string out;
    for (const Option& option : command.options)
        out += manual_entry(usage_of(option), meaning_of(option));
    return out;
}

std::string manual_examples(const Command& command) {
    std::string out;
    for (const Example& example : command.examples) {
        out += ".PP\n" + troff_text(example.purpose) + '\n';
        out += ".IP\n" + troff_text(example.line) + '\n';
    }
    return out;
}

}  // namespace

std::string manual_page(const Command& program, std::span<const Command> commands) {
    std::string out = R"(.TH CAROM 1 "" ")" + version_text() + "\" \"User Commands\"\n.nh\n.ad l\n";
    out += ".SH NAME\ncarom \\- " + std::string(program.summary) + "\n.SH SYNOPSIS\n.nf\n";
    for (const Command& command : commands) out += troff_text(usage_of(command)) + '\n';
    out += ".fi\n.SH DESCRIPTION\n" + troff_text(program.description) + '\n';
    out += ".SH OPTIONS\n" + manual_options(program);
    out += manual_entry(usage_of(help_option), "Show the help of carom, or of a command.");

    out += ".SH COMMANDS\n";
    for (const Command& command : commands) {
        out += ".SS " + troff_text(usage_of(command)) + '\n' + troff_text(command.summary) + ".\n";
        if (!command.description.empty()) out += ".PP\n" + troff_text(command.description) + '\n';
        if (!command.operands.help.empty()) {
            out += manual_entry(command.operands.usage, command.operands.help);
        }
        out += manual_options(command) + manual_examples(command);
    }
    return out + ".SH EXAMPLES\n" + manual_examples(program);
}

}  // namespace carom::cli
