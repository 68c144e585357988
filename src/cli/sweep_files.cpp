#include "carom/cli/sweep_files.hpp"

#include <filesystem>
#include <optional>

#include "carom/cli/output_kinds.hpp"
#include "carom/cli/run_outputs.hpp"
#include "carom/engine/verifier.hpp"

namespace carom::cli {
namespace {

constexpr std::string_view run_placeholder = "{run}";

/// The arguments that `carom run` would need to write one run's files. Their folders are made.
Arguments arguments_of_run(Arguments arguments, std::uint64_t run) {
    for (const OutputKind& kind : output_kinds()) {
        const std::string option(kind.option);
        if (!arguments.has(option)) continue;
        std::string& path = arguments.options.at(option).back();
        for (std::size_t at = 0; (at = path.find(run_placeholder)) != std::string::npos;) {
            path.replace(at, run_placeholder.size(), std::to_string(run));
        }
        std::error_code ignored;  // opening the file will say what is wrong
        std::filesystem::create_directories(std::filesystem::path(path).parent_path(), ignored);
    }
    return arguments;
}

}  // namespace

std::vector<Option> each_run_options() {
    std::vector<Option> options;
    for (const OutputKind& kind : output_kinds()) {
        options.push_back({kind.option, "PATTERN",
                           options.empty()
                               ? "Keep each run's trajectory; {run} stands for its number."
                               : "As for run, for each run."});
    }
    const std::vector<Option> others{
        {.name = "--fields", .value = "LIST", .help = "As for run.", .repeats = true},
        {.name = "--bodies", .value = "LIST", .help = "As for run.", .repeats = true},
        {"--frames-at-collisions", "", "As for run."},
        {"--verify", "", "Check invariants in every run; a run that breaks one has failed."},
    };
    options.insert(options.end(), others.begin(), others.end());
    return options;
}

PerformRun each_run(const Arguments& arguments, const LoadedScenario& reference) {
    bool keeps_files = false;
    for (const OutputKind& kind : output_kinds()) {
        const std::string option(kind.option);
        const std::optional<std::string> pattern = arguments.text(option);
        if (pattern && pattern->find(run_placeholder) == std::string::npos) {
            refuse_option(option, "each run needs a file of its own; put {run} in the name");
        }
        keeps_files = keeps_files || pattern;
    }
    for (const char* option : {"--fields", "--bodies", "--frames-at-collisions"}) {
        if (!keeps_files && arguments.has(option)) {
            refuse_option(option,
                          "shapes each run's trajectory; add --trajectory PATTERN, or add "
                          "columns to the table with --report");
        }
    }
    const bool verifies = arguments.has("--verify");
    if (!keeps_files && !verifies) return {};

    Arguments for_files = arguments;
    for_files.options.erase("--format");  // that is the table's; the files go by their extensions
    if (keeps_files) const RunOutputs trial(arguments_of_run(for_files, 0), reference);

    return [=](std::uint64_t run, const LoadedScenario& scenario, Simulation& simulation,
               std::span<Observer* const> of_sweep) {
        std::optional<RunOutputs> outputs;
        if (keeps_files) outputs.emplace(arguments_of_run(for_files, run), scenario);
        std::vector<Observer*> observers =
            outputs ? outputs->observers() : std::vector<Observer*>();
        observers.insert(observers.end(), of_sweep.begin(), of_sweep.end());
        Verifier verifier;
        if (verifies) observers.push_back(&verifier);

        Summary summary = simulation.run(scenario.scene, observers);
        if (outputs) outputs->commit();
        return summary;
    };
}

}  // namespace carom::cli
