#include <array>

#include "carom/analysis/check/check.hpp"
#include "carom/cli/commands.hpp"
#include "carom/cli/comparison_options.hpp"
#include "carom/io/text/escape.hpp"
#include "carom/model/problem.hpp"

namespace carom::cli {
namespace {

/// The files that a diff writes beside its verdict. They are opened first and named last.
class DiffOutputs {
public:
    DiffOutputs(const Arguments& arguments, DiffOptions& options) {
        std::vector<FileUse> outputs;
        for (const char* option : {"--errors", "--junit"}) {
            if (const auto path = arguments.text(option)) outputs.push_back({option, *path});
        }
        refuse_clashes(
            std::array{FileUse{"A", arguments.operands[0]}, FileUse{"B", arguments.operands[1]}},
            outputs);
        takes_standard_output_ = std::ranges::count(outputs, "-", &FileUse::path) > 0;

        if (const auto path = arguments.text("--errors")) {
            options.errors_format = format_of_path(*path);
            if (options.errors_format == Format::xyz) {
                refuse_option("--errors", "the table is csv, json or jsonl");
            }
            options.errors = &errors_.emplace(*path);
        }
        if (const auto path = arguments.text("--junit")) junit_.emplace(*path);
    }

    void finish(const CheckResult& result) {
        if (junit_) junit_->write(junit_xml({&result, 1}, "carom diff"));
        for (auto* file : {&errors_, &junit_}) {
            if (*file) (*file)->close();
        }
        for (auto* file : {&errors_, &junit_}) {
            if (*file) (*file)->commit();
        }
        std::string report;
        for (const std::string& line : result.details) report += printable_text(line) + '\n';
        write_whole_file(takes_standard_output_ ? "/dev/fd/2" : "-", report);
    }

    /// A CI service should show why the files could not be compared, as it does for `check`.
    void report_fault(const CheckResult& result) {
        if (!junit_) return;
        junit_->write(junit_xml({&result, 1}, "carom diff"));
        junit_->commit();
    }

private:
    std::optional<OutputFile> errors_;
    std::optional<OutputFile> junit_;
    bool takes_standard_output_ = false;
};

DiffResult diff_operands(const Arguments& arguments, const DiffOptions& options) {
    const std::optional<double> interval = arguments.number("--frame-interval");
    if (interval && *interval <= 0) refuse_option("--frame-interval", "must be positive");
    const auto open = [&](const std::string& path) {
        return diff_input(std::make_unique<TextSource>(path), interval.value_or(1));
    };
    const std::unique_ptr<DiffInput> expected = open(arguments.operands[0]);
    const std::unique_ptr<DiffInput> got = open(arguments.operands[1]);
    if (interval && !expected->counts_frames() && !got->counts_frames()) {
        refuse_option("--frame-interval", "both files have times of their own");
    }
    if (!interval && expected->counts_frames() != got->counts_frames()) {
        warn((got->counts_frames() ? got : expected)->name() +
             " has no times, so t counts its frames or steps; --frame-interval gives the time of "
             "one");
    }
    return diff(*expected, *got, options);
}

Status diff_files(const Arguments& arguments) {
    DiffOptions options = diff_options_of(arguments);
    if (arguments.operands[0] == "-" && arguments.operands[1] == "-") {
        throw InputError(Problem{.message = "only one of the two files can be standard input"});
    }
    DiffOutputs outputs(arguments, options);
    const std::string name = arguments.operands[1] + " against " + arguments.operands[0];
    try {
        const DiffResult result = diff_operands(arguments, options);
        for (const std::string& note : result.notes) warn(note);
        const Verdict verdict = result.differs() ? Verdict::failed : Verdict::passed;
        outputs.finish({.path = name, .verdict = verdict, .details = result.lines()});
        return result.differs() ? Status::failed : Status::done;
    } catch (const InputError& error) {
        outputs.report_fault({.path = name,
                              .verdict = Verdict::invalid,
                              .details = {describe(error.problems().front())}});
        throw;
    }
}

std::vector<Option> diff_command_options() {
    std::vector<Option> options{
        {.name = "--abs",
         .value = "[FIELD=]NUMBER",
         .help = "The absolute tolerance (default 1e-9), of all numbers or of one field or column.",
         .repeats = true},
        {.name = "--rel",
         .value = "[FIELD=]NUMBER",
         .help = "The relative tolerance (default 1e-9), likewise.",
         .repeats = true}};
    for (Option& option : row_and_column_options()) options.push_back(std::move(option));
    options.insert(options.end(),
                   {{"--frame-interval", "TIME",
                     "The time of one frame or step, for a file that counts them."},
                    {"--errors", "FILE", "Write the largest error of each field against time."},
                    {"--junit", "FILE", "Write the result as JUnit XML too."}});
    return options;
}

}  // namespace

Command diff_command() {
    return {
        .name = "diff",
        .summary = "Compare two trajectories, collision logs or baselines",
        .description =
            "Each file may be CSV, JSON, JSON Lines, XYZ, a LAMMPS dump or a baseline, from carom, "
            "another engine or a spreadsheet. Columns are matched by name, and rows by id and the "
            "nearest time. Two numbers agree if they are within --abs or within --rel. A missing "
            "row or a NaN is a difference.",
        .operands =
            {"A B",
             "What is expected, and what to hold against it. One may be - for standard input.", 2,
             2},
        .options = diff_command_options(),
        .examples = {{"carom diff before.csv after.jsonl", "Find where two runs part."},
                     {"carom diff carom.csv mine.csv --fields position --abs 1e-4 --until 2",
                      "Hold the first two seconds of another engine against carom's."}},
        .run = diff_files,
    };
}

}  // namespace carom::cli
