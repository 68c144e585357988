#include "carom/analysis/diff.hpp"

#include "carom/cli/commands.hpp"
#include "carom/io/output/output_file.hpp"
#include "carom/io/text/escape.hpp"
#include "carom/model/problem.hpp"

namespace carom::cli {
namespace {

std::vector<std::string> diff_report(const DiffResult& result) {
    const Findings& findings = result.findings;
    const std::string rows =
        std::to_string(findings.rows) + (findings.rows == 1 ? " row" : " rows");
    if (!findings.first) {
        std::string line = "agree: " + rows;
        for (const std::string& column : result.compared) {
            line += (&column == result.compared.data() ? " of " : ", ") + column;
        }
        return {line + "; largest error " + error_text(findings.largest_allowed)};
    }
    std::vector<std::string> lines{
        "differ: " + std::to_string(findings.differing_rows) + " of " + rows,
        (result.is_log ? "first collision that differs: " : "first divergence: ") +
            findings.first->text};
    if (findings.largest) lines.push_back(largest_error_text(*findings.largest));
    return lines;
}

Status diff_files(const Arguments& arguments) {
    const DiffOptions options{
        .tolerance = {arguments.non_negative("--abs").value_or(default_tolerance),
                      arguments.non_negative("--rel").value_or(default_tolerance)},
        .time_tolerance = arguments.non_negative("--time-tolerance"),
        .fields = arguments.list("--fields"),
        .until = arguments.number("--until").value_or(infinity)};
    if (arguments.operands[0] == "-" && arguments.operands[1] == "-") {
        throw InputError(Problem{.message = "only one of the two files can be standard input"});
    }

    TableReader expected(arguments.operands[0]);
    TableReader got(arguments.operands[1]);
    const DiffResult result = diff_tables(expected, got, options);

    for (const std::string& note : result.notes) warn(note);
    std::string report;
    for (const std::string& line : diff_report(result)) report += printable_text(line) + '\n';
    write_whole_file("-", report);
    return result.findings.first ? Status::failed : Status::done;
}

}  // namespace

Command diff_command() {
    return {
        .name = "diff",
        .summary = "Compare two trajectories or collision logs",
        .description =
            "Each file may be CSV, JSON or JSON Lines, from carom, another engine or a "
            "spreadsheet. Columns are matched by name, and rows by time and id. Two numbers agree "
            "if they are within --abs or within --rel. A missing row or a NaN is a difference.",
        .operands =
            {"A B",
             "What is expected, and what to hold against it. One may be - for standard input.", 2,
             2},
        .options =
            {{"--abs", "NUMBER", "The absolute tolerance (default 1e-9)."},
             {"--rel", "NUMBER", "The relative tolerance (default 1e-9)."},
             {"--time-tolerance", "TIME",
              "How far apart the times of two rows may be and still be the same instant. By "
              "default, as for other numbers."},
             {.name = "--fields",
              .value = "LIST",
              .help =
                  "Compare only these columns, or groups of them such as position and velocity.",
              .repeats = true},
             {"--until", "TIME", "Compare only the rows up to this time."}},
        .examples = {{"carom diff before.csv after.jsonl", "Find where two runs part."},
                     {"carom diff carom.csv mine.csv --fields position --abs 1e-4 --until 2",
                      "Hold the first two seconds of another engine against carom's."}},
        .run = diff_files,
    };
}

}  // namespace carom::cli
