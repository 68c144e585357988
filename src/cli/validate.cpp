#include "carom/cli/commands.hpp"
#include "carom/cli/simulation_options.hpp"
#include "carom/io/text/escape.hpp"

namespace carom::cli {
namespace {

std::string validated_line(const std::string& path, const Scene& scene) {
    const BodyIndex count = scene.body_count();
    return printable_text(input_name(path)) + ": ok (" + std::to_string(count) +
           (count == 1 ? " body, " : " bodies, ") + std::to_string(scene.dimensions()) + "D, " +
           std::string(name_of(scene.settings.solver)) + " solver)\n";
}

Status validate_scenarios(const Arguments& arguments) {
    const std::vector<Override> overrides = overrides_of(arguments);
    const bool quiet = arguments.has("--quiet");
    std::vector<Problem> problems;
    for (const std::string& path : arguments.operands) {
        try {
            const Scene scene = load_scenario(path, overrides, ExpectBlock::read).scene;
            if (quiet) continue;
            for (const std::string& warning : scene.warnings) {
                warn(input_name(path) + ": " + warning);
            }
            write_whole_file("-", validated_line(path, scene));
        } catch (const InputError& error) {
            problems.insert(problems.end(), error.problems().begin(), error.problems().end());
        }
    }
    if (!problems.empty()) throw InputError(std::move(problems));
    return Status::done;
}

}  // namespace

Command validate_command() {
    return {
        .name = "validate",
        .summary = "Report every problem in scenarios, without simulating",
        .description =
            "Reads each scenario, its expect block and the files it names, and builds "
            "its scene. Each problem is printed with its file, line, column and path, "
            "and the exit status is then 2.",
        .operands = {"SCENARIO...", "JSON files, or - for standard input.", 1,
                     Operands::any_number},
        .options = with_simulation_options({{"--quiet", "", "Print only the problems.", "-q"}}),
        .examples = {{"carom validate break.json gas.json", "Check two scenarios."}},
        .run = validate_scenarios,
    };
}

}  // namespace carom::cli
