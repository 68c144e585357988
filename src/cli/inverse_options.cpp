#include "carom/cli/inverse_options.hpp"

#include "carom/cli/simulation_options.hpp"
#include "carom/io/scenario/write.hpp"
#include "carom/model/build.hpp"

namespace carom::cli {
namespace {

/// The normal equations and a population both grow with the square of this.
constexpr std::size_t most_unknowns = 200;

constexpr std::uint64_t most_inverse_runs = 1'000'000'000'000;

}  // namespace

std::vector<Option> with_inverse_options(std::vector<Option> own) {
    own.push_back({"--jobs", "N",
                   "Runs at a time; by default one for each processor. They never change a result.",
                   "-j"});
    own.push_back({"--format", "FORMAT", "Of the table; csv by default.", {}, {"csv", "jsonl"}});
    own.push_back({"--quiet", "", "Show no progress bar and no warnings.", "-q"});
    return with_simulation_options(std::move(own));
}

std::vector<inversion::Unknown> unknowns_of(const Arguments& arguments, const std::string& option) {
    std::vector<inversion::Unknown> unknowns;
    for (const std::string& assignment : arguments.all(option)) {
        unknowns.push_back(inversion::parse_unknown(assignment, option));
    }
    if (unknowns.size() > most_unknowns) {
        refuse_option(option, "is given more than " + std::to_string(most_unknowns) + " times");
    }
    return unknowns;
}

ScenarioFile scenario_of(const Arguments& arguments, const std::string& path,
                         std::vector<FileUse>& inputs) {
    TextSource text(path, max_scenario_bytes);
    ScenarioFile file = read_scenario(text, overrides_of(arguments), ExpectBlock::read);
    inputs.push_back({"the scenario", path});
    for (const std::string& other : file.reading.files) {
        inputs.push_back({"a file that the scenario reads", other});
    }
    return file;
}

Format table_format_of(const Arguments& arguments) {
    const std::optional<Format> format = format_named(arguments.text("--format").value_or("csv"));
    if (format != Format::csv && format != Format::jsonl) {
        refuse_option("--format", "the table is csv or jsonl");
    }
    return *format;
}

inversion::Effort effort_of(const Arguments& arguments, std::uint64_t least_runs,
                            std::uint64_t usual_runs, ProgressBar& bar) {
    const std::uint64_t runs = arguments.count("--runs", least_runs, most_inverse_runs)
                                   .value_or(std::max(least_runs, usual_runs));
    inversion::Effort effort{runs, jobs_of(arguments), threads_of(arguments)};
    if (!bar.enabled()) return effort;
    effort.progress = [&bar, runs](std::uint64_t made) {
        if (!bar.due()) return;
        bar.show(static_cast<double>(made) / static_cast<double>(runs),
                 std::to_string(made) + " of at most " + std::to_string(runs) + " runs");
    };
    return effort;
}

std::deque<OutputFile> open_outputs(std::span<const FileUse> inputs,
                                    const std::vector<std::string>& paths) {
    std::vector<FileUse> outputs{{"the table", "-"}};
    for (const std::string& path : paths) outputs.push_back({"--output", path});
    refuse_clashes(inputs, outputs);
    std::deque<OutputFile> files;
    for (const FileUse& output : outputs) files.emplace_back(output.path);
    return files;
}

void write_scenario(OutputFile& file, const inversion::ParametricScenario& scenario,
                    std::span<const double> values) {
    file.write(scenario_text(scenario.with(values), !scenario.base().reading.files.empty()));
    file.flush();
}

void warn_of_scene(const inversion::ParametricScenario& scenario, std::span<const double> values) {
    for (const std::string& warning : scenario.base().reading.warnings) warn(warning);
    for (const std::string& warning : build_scene(scenario.with(values)).warnings) warn(warning);
}

}  // namespace carom::cli
