#include "carom/analysis/inverse/search.hpp"

#include <iostream>

#include "carom/cli/commands.hpp"
#include "carom/cli/inverse_options.hpp"

namespace carom::cli {
namespace {

constexpr std::uint64_t most_answers = 1000;

void print_answers(const inversion::Goal& goal, std::span<const inversion::Answer> answers,
                   Format format, OutputFile& file) {
    std::vector<std::string> columns;
    for (const inversion::Unknown& free :
         std::span(goal.scenario().unknowns()).first(goal.size())) {
        columns.push_back(free.change.path);
    }
    columns.insert(columns.end(), {"chance", "standard_error"});
    RowWriter rows(file, format, columns);
    for (const inversion::Answer& answer : answers) {
        for (const double value : answer.values) rows.number(value);
        rows.number(answer.chance);
        rows.number(answer.standard_error);
        rows.end_row();
    }
    rows.end_table();
    file.commit();
}

void tell_nearest_miss(const inversion::Goal& goal, const inversion::SearchResult& result) {
    std::cerr << "carom: `expect` holds in none of " << result.runs << " runs";
    if (result.nearest_failures.empty()) {
        std::cerr << "; each had an invalid scene or could not finish\n";
        return;
    }
    std::cerr << ". The nearest has\n";
    for (std::size_t index = 0; index < goal.size(); ++index) {
        std::cerr << "  " << goal.scenario().unknowns()[index].change.path << '='
                  << number_text(result.nearest_values[index]) << '\n';
    }
    for (const std::string& failure : result.nearest_failures) std::cerr << "  " << failure << '\n';
}

Status search_scenario(const Arguments& arguments) {
    const std::vector<inversion::Unknown> free = unknowns_of(arguments, "--free");
    if (free.empty()) refuse_option("--free", "name a value to find, as PATH=LOW:HIGH");
    std::vector<inversion::Noise> noise;
    for (const std::string& assignment : arguments.all("--noise")) {
        noise.push_back(inversion::parse_noise(assignment, "--noise"));
    }
    const std::uint64_t count = arguments.count("--best", 1, most_answers).value_or(1);
    const Format format = table_format_of(arguments);
    ProgressBar bar(!arguments.has("--quiet"));
    const inversion::Effort effort =
        effort_of(arguments, inversion::least_search_runs, inversion::usual_search_runs, bar);

    std::vector<FileUse> inputs;
    const inversion::Goal goal(scenario_of(arguments, arguments.operands[0], inputs), free, noise);
    std::deque<OutputFile> files = open_outputs(inputs, arguments.all("--output"));

    const inversion::SearchResult result = inversion::search(goal, count, effort);
    bar.clear();
    if (result.answers.empty()) {
        print_answers(goal, {}, format, files.front());
        tell_nearest_miss(goal, result);
        return Status::failed;
    }
    const std::vector<double>& best = result.answers.front().values;
    if (!arguments.has("--quiet")) warn_of_scene(goal.scenario(), best);
    if (files.size() > 1) write_scenario(files.back(), goal.scenario(), best);
    print_answers(goal, result.answers, format, files.front());
    if (files.size() > 1) files.back().commit();
    return Status::done;
}

}  // namespace

Command search_command() {
    return {
        .name = "search",
        .summary = "Find values for which a scenario's expect block holds",
        .description =
            "How far a run is from meeting the block guides the search. With --noise it finds the "
            "values for which the block holds most often, and estimates that chance from fresh "
            "draws. The answer follows from the scenario's seed, whatever --jobs is.\nIf it finds "
            "none it describes the nearest miss, and the exit status is 1.",
        .operands = {"SCENARIO", "A JSON file, or - for standard input.", 1, 1},
        .options = with_inverse_options({
            {.name = "--free",
             .value = "PATH=LOW:HIGH",
             .help = "A number to find, by its path as for --set.",
             .repeats = true},
            {.name = "--noise",
             .value = "PATH=SIGMA",
             .help = "A normal error with this standard deviation, on a free number or any other.",
             .repeats = true},
            {"--best", "K", "How many answers to print; 1 by default."},
            {"--runs", "N",
             "The most runs to make; 40000 by default. Without noise it stops when it has enough "
             "answers."},
            {"--output", "FILE", "Write the scenario with the best values here.", "-o"},
        }),
        .examples = {{"carom search shot.json --free 'actions[0].angle_deg=0:360' --free "
                      "'actions[0].speed=0.5:4' -o found.json",
                      "Find a stroke that does what shot.json expects."},
                     {"carom search shot.json --free 'actions[0].angle_deg=0:360' --noise "
                      "'actions[0].aim_error_deg=0.3' --best 3",
                      "Find the three aims that best forgive an unsteady hand."}},
        .run = search_scenario,
    };
}

}  // namespace carom::cli
