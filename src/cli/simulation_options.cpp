#include "carom/cli/simulation_options.hpp"

#include <algorithm>
#include <thread>

namespace carom::cli {
namespace {

constexpr std::uint64_t most_threads = 1024;

/// Each sets the `simulation` key of its name.
std::vector<Option> setting_options() {
    return {
        {"--solver",
         "NAME",
         "How time advances: from impact to impact (balls only), or by fixed steps.",
         {},
         {"auto", "event", "step"}},
        {"--impact",
         "LAW",
         "How bodies that collide at once share the impact.",
         {},
         {"simultaneous", "sequential", "hertz"}},
        {"--timestep", "TIME",
         "The step solver's step, such as 0.01 or 1/60. The event solver has no step error, so "
         "there it only spaces the frames.",
         "--dt"},
        {"--duration", "TIME", "How long to run, or `rest` to run until nothing moves."},
        {"--max-iterations", "N", "The cap on the rounds spent on one impact."},
        {"--sample-interval", "TIME", "The time between frames. It never changes the motion."},
        {"--seed", "N", "The seed of every random choice."},
    };
}

}  // namespace

std::vector<Option> with_simulation_options(std::vector<Option> own) {
    for (Option& option : setting_options()) own.push_back(std::move(option));
    own.push_back({.name = "--set",
                   .value = "PATH=JSON",
                   .help = "Change any value of the scenario. May be repeated. bodies.ID names a "
                           "body by id, bodies[0] by index, and bodies[\"a.b\"] quotes an id.",
                   .repeats = true});
    own.push_back({"--threads", "N",
                   "The threads that one run may use (default 1). They never change a result."});
    return own;
}

std::vector<Override> overrides_of(const Arguments& arguments) {
    std::vector<Override> overrides;
    for (const std::string& assignment : arguments.all("--set")) {
        overrides.push_back(parse_override(assignment));
    }
    for (const Option& option : setting_options()) {
        const auto value = arguments.text(option.name);
        if (!value) continue;
        std::string key(option.name.substr(2));
        std::ranges::replace(key, '-', '_');
        overrides.push_back(make_override("simulation." + key, *value, std::string(option.name)));
    }
    return overrides;
}

int threads_of(const Arguments& arguments) {
    return static_cast<int>(arguments.count("--threads", 1, most_threads).value_or(1));
}

int jobs_of(const Arguments& arguments) {
    const unsigned processors = std::max(1U, std::thread::hardware_concurrency());
    return static_cast<int>(arguments.count("--jobs", 1, most_threads).value_or(processors));
}

std::vector<FileUse> files_read_by(const LoadedScenario& scenario) {
    std::vector<FileUse> files;
    files.reserve(scenario.files.size());
    for (const std::string& path : scenario.files) {
        files.push_back({files.empty() ? "the scenario" : "a file that the scenario reads", path});
    }
    return files;
}

}  // namespace carom::cli
