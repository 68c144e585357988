#include <unistd.h>

#include <cstdio>

#include "carom/cli/commands.hpp"
#include "carom/cli/output_kinds.hpp"
#include "carom/cli/run_outputs.hpp"
#include "carom/cli/run_progress.hpp"
#include "carom/cli/run_warnings.hpp"
#include "carom/cli/simulation_options.hpp"
#include "carom/engine/simulation.hpp"
#include "carom/engine/statistics.hpp"
#include "carom/engine/verifier.hpp"
#include "carom/io/text/escape.hpp"

namespace carom::cli {
namespace {

/// For someone watching a shot: the trajectory alone does not say.
void tell_what_dropped(const Scene& scene, const Summary& summary) {
    if (!scene.table || !scene.table->pockets || ::isatty(STDERR_FILENO) != 1) return;
    std::string ids;
    for (const BodyIndex body : summary.tally.pocketed)
        ids += (ids.empty() ? "" : ", ") + scene.bodies.ids[body];
    std::fprintf(stderr, "carom: pocketed %s\n",
                 ids.empty() ? "nothing" : printable_text(ids).c_str());
}

std::vector<Option> after_output_options(const std::vector<Option>& others) {
    std::vector<Option> options;
    for (const OutputKind& kind : output_kinds())
        options.push_back({kind.option, "FILE", kind.help});
    options.insert(options.end(), others.begin(), others.end());
    return options;
}

Status run_scenario(const Arguments& arguments) {
    const auto began = Statistics::Clock::now();
    const bool quiet = arguments.has("--quiet");
    Simulation simulation(threads_of(arguments));
    const LoadedScenario scenario = load_scenario(arguments.operands[0], overrides_of(arguments));
    RunOutputs outputs(arguments, scenario);
    if (!quiet) {
        for (const std::string& warning : scenario.scene.warnings) warn(warning);
    }

    std::vector<Observer*> observers = outputs.observers();
    Verifier verifier;
    if (arguments.has("--verify")) observers.push_back(&verifier);

    const bool data_on_terminal =
        ::isatty(STDOUT_FILENO) == 1 && outputs.streams_to_standard_output();
    RunProgress progress(scenario.scene, !quiet && !data_on_terminal);
    if (progress.enabled()) observers.insert(observers.begin(), &progress);

    Statistics statistics(began, observers);
    const std::vector<Observer*> timed{&statistics};
    const bool wants_statistics = arguments.has("--stats");
    const Summary summary = simulation.run(scenario.scene, wants_statistics ? timed : observers);
    outputs.commit();

    if (!quiet) {
        for (const std::string& warning : warnings_of_run(scenario.scene, summary)) warn(warning);
        if (arguments.has("--contacts") && summary.tally.hops > 0) {
            warn(
                "--contacts leaves out the contacts that the event solver carried as hops, on "
                "curved or rough surfaces; use --solver step");
        }
        tell_what_dropped(scenario.scene, summary);
    }
    if (wants_statistics) std::fputs(statistics.report().c_str(), stderr);
    return Status::done;
}

}  // namespace

Command run_command() {
    return {
        .name = "run",
        .summary = "Simulate a scenario",
        .description =
            "With no output option, the trajectory goes to standard output. A FILE of - is "
            "standard output. Files appear only once the run has finished, so one that exists "
            "survives a run that fails. An option beats the scenario.",
        .operands = {"SCENARIO", "A JSON file, or - for standard input.", 1, 1},
        .options = with_simulation_options(after_output_options({
            {"--format",
             "FORMAT",
             "The format of the tables. By default it follows the file's "
             "extension, and is otherwise CSV.",
             {},
             {"csv", "json", "jsonl", "xyz"}},
            {"--fields",
             "LIST",
             "The trajectory's columns, separated by commas.",
             {},
             {field_names.begin(), field_names.end()},
             true},
            {"--bodies",
             "LIST",
             "The ids of the bodies to write, separated by commas.",
             {},
             {},
             true},
            {"--frames-at-collisions", "",
             "Add rows for the bodies of each impact, so that plotted paths keep their corners."},
            {"--verify", "",
             "Check invariants while running: finite numbers, no overlap, no escape, the energy "
             "account balanced, momentum kept."},
            {"--stats", "", "Print timings on standard error."},
            {"--quiet", "", "Show no progress bar and no warnings.", "-q"},
        })),
        .examples = {{"carom run two-hit-one-45.json", "Print the trajectory as CSV."},
                     {"carom run two-hit-one-45.json --collisions log.csv --summary -",
                      "Save the collision log and print the summary."},
                     {"carom run two-hit-one-45.json --dt 1/60 --set defaults.restitution=0.9",
                      "Write sixty frames a second, with lossy balls."}},
        .run = run_scenario,
    };
}

}  // namespace carom::cli
