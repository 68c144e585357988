#include "carom/analysis/check/check.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "carom/analysis/check/subprocess.hpp"
#include "carom/cli/commands.hpp"
#include "carom/cli/comparison_options.hpp"
#include "carom/cli/simulation_options.hpp"
#include "carom/io/output/columns.hpp"
#include "carom/io/text/escape.hpp"
#include "carom/io/text/spelling.hpp"

namespace carom::cli {
namespace {

struct VerdictWords {
    std::string_view mark;   ///< before a scenario
    std::string_view count;  ///< in the total
    Status status;
};

/// In the order of `Verdict`.
constexpr std::array<VerdictWords, 5> verdict_words{{
    {"ok      ", "passed", Status::done},
    {"updated ", "updated", Status::done},
    {"FAIL    ", "failed", Status::failed},
    {"ERROR   ", "unfinished", Status::unfinished},
    {"ERROR   ", "invalid", Status::bad_input},
}};

const VerdictWords& words_for(Verdict verdict) {
    return verdict_words[static_cast<std::size_t>(verdict)];
}

std::string check_lines(const CheckResult& result) {
    const std::string_view mark = words_for(result.verdict).mark;
    std::string lines = std::string(mark) + printable_text(result.path);
    if (result.verdict == Verdict::passed) lines += " (" + result.held_against + ')';
    for (const std::string& detail : result.details)
        lines.append("\n").append(mark.size(), ' ') += printable_text(detail);
    return lines + '\n';
}

std::string check_total(std::span<const CheckResult> results) {
    std::string line =
        std::to_string(results.size()) + (results.size() == 1 ? " scenario" : " scenarios");
    const char* separator = ": ";
    for (std::size_t verdict = 0; verdict < verdict_words.size(); ++verdict) {
        const auto count =
            std::ranges::count(results, static_cast<Verdict>(verdict), &CheckResult::verdict);
        if (count == 0) continue;
        line.append(std::exchange(separator, ", "))
            .append(std::to_string(count) + ' ')
            .append(verdict_words[verdict].count);
    }
    return line + '\n';
}

void refuse_report_over(std::span<const std::string> files,
                        const std::optional<std::string>& junit) {
    if (!junit) return;
    for (const std::string& file : files) {
        refuse_clashes(std::array{FileUse{"a file being checked", file}},
                       std::array{FileUse{"--junit", *junit}});
    }
}

std::vector<std::string> scenarios_to_check(const Arguments& arguments) {
    if (arguments.has("--update") && std::ranges::count(arguments.operands, "-") > 0) {
        refuse_option("--update", "standard input has no place for a baseline");
    }
    ScenarioFiles found = find_scenarios(arguments.operands);
    if (found.paths.empty()) {
        throw InputError(Problem{.message = "this is a baseline; name its scenario",
                                 .file = arguments.operands[0]});
    }
    if (arguments.has("--engine")) found.idle_baselines.clear();
    for (const std::string& baseline : found.idle_baselines)
        warn(baseline + " belongs to no scenario being checked");
    return std::move(found.paths);
}

/// Scenarios differ in their columns, so a field need only be one that carom knows.
void refuse_unknown_field(std::string_view option, const std::string& field) {
    const auto is_covered = [&](const std::string& column) { return field_covers(field, column); };
    if (std::ranges::any_of(known_columns(), is_covered)) return;
    refuse_option(option,
                  "unknown field " + in_quotes(field) + "; " + suggestion(field, field_names));
}

std::vector<Option> engine_options() {
    std::vector<Option> options = row_and_column_options();
    options.insert(
        options.begin(),
        {"--timeout", "SECONDS", "How long the engine may take for one scenario (default 20)."});
    return options;
}

CheckOptions check_options_of(const Arguments& arguments) {
    CheckOptions options{.overrides = overrides_of(arguments),
                         .absolute = general_bound(arguments, "--abs"),
                         .relative = general_bound(arguments, "--rel"),
                         .update = arguments.has("--update"),
                         .verify = arguments.has("--verify"),
                         .threads = threads_of(arguments),
                         .comparing = diff_options_of(arguments),
                         .timeout = arguments.number("--timeout").value_or(default_engine_timeout)};
    DiffOptions& comparing = options.comparing;
    comparing.allows_idle_bounds = true;
    for (const auto& bound : comparing.tolerances.absolute)
        refuse_unknown_field("--abs", bound.field);
    for (const auto& bound : comparing.tolerances.relative)
        refuse_unknown_field("--rel", bound.field);
    for (const std::string& field : comparing.fields) refuse_unknown_field("--fields", field);
    if (options.timeout <= 0) refuse_option("--timeout", "must be positive");

    if (const auto command = arguments.text("--engine")) {
        if (options.update) refuse_option("--update", "records carom, and cannot go with --engine");
        options.engine = command_words(*command, "--engine");
    }
    for (const Option& option : engine_options()) {
        if (options.engine.empty() && arguments.has(option.name)) {
            refuse_option(option.name, "is for --engine");
        }
    }
    return options;
}

Status check_paths(const Arguments& arguments) {
    const CheckOptions options = check_options_of(arguments);
    const int jobs = jobs_of(arguments);
    const std::vector<std::string> paths = scenarios_to_check(arguments);
    const std::optional<std::string> junit_path = arguments.text("--junit");
    refuse_report_over(paths, junit_path);
    std::optional<OutputFile> junit;
    if (junit_path) junit.emplace(*junit_path);

    OutputFile report(junit_path == "-" ? "/dev/fd/2" : "-");
    std::vector<CheckResult> results;
    check_scenarios(paths, options, jobs, [&](CheckResult result) {
        report.write(check_lines(result));
        report.flush();
        results.push_back(std::move(result));
    });
    report.write(check_total(results));
    report.commit();

    if (junit) {
        for (const CheckResult& result : results) refuse_report_over(result.files, junit_path);
        junit->write(junit_xml(results, "carom check"));
        junit->commit();
    }
    return words_for(std::ranges::max(results, {}, &CheckResult::verdict).verdict).status;
}

std::vector<Option> check_command_options() {
    std::vector<Option> options{
        {"--update", "", "Write the baselines. A --sample-interval given with it is kept in them."},
        {"--junit", "FILE", "Write the results as JUnit XML too."},
        {.name = "--abs",
         .value = "[FIELD=]NUMBER",
         .help = "The absolute tolerance, of all numbers or of one field of a baseline or an "
                 "engine. By default the scenario's, or else 1e-9.",
         .repeats = true},
        {.name = "--rel",
         .value = "[FIELD=]NUMBER",
         .help = "The relative tolerance, likewise.",
         .repeats = true},
        {"--verify", "", "Check the invariants of each run too."},
        {"--jobs", "N", "How many scenarios to run at once. By default, one to a processor.", "-j"},
        {"--engine", "COMMAND",
         "Check another engine instead: it gets each scenario, flattened, on standard input, and "
         "must print carom's trajectory. The next five options are for it."}};
    for (Option& option : engine_options()) options.push_back(std::move(option));
    return with_simulation_options(std::move(options));
}

}  // namespace

Command check_command() {
    return {
        .name = "check",
        .summary = "Hold scenarios against their expect blocks and baselines",
        .description =
            "The baseline of NAME.json is NAME.baseline.jsonl beside it. A scenario with neither "
            "an expect block nor a baseline fails, and so does a folder with no scenario. A "
            "failure names the first divergence, the first collision that differs and the largest "
            "error.",
        .operands = {"PATH...", "Scenarios, or folders to search for .json files.", 1,
                     Operands::any_number},
        .options = check_command_options(),
        .examples = {{"carom check --update two-hit-one-45.json", "Record a baseline."},
                     {"carom check scenarios --junit report.xml", "Check a folder, as CI would."}},
        .run = check_paths,
    };
}

}  // namespace carom::cli
