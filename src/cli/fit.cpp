#include "carom/analysis/inverse/fit.hpp"

#include <algorithm>
#include <filesystem>

#include "carom/cli/commands.hpp"
#include "carom/cli/inverse_options.hpp"

namespace carom::cli {
namespace {

using inversion::FittedTrack;
using inversion::TrackModel;

/// Where each fitted scenario goes; empty if none is wanted.
std::vector<std::string> fitted_paths(const Arguments& arguments) {
    namespace fs = std::filesystem;
    std::vector<std::string> paths = arguments.all("--output");
    std::error_code ignored;
    if (paths.size() == 1 && fs::is_directory(paths[0], ignored)) {
        const fs::path folder = paths[0];
        paths.clear();
        for (const std::string& scenario : arguments.operands) {
            if (scenario == "-")
                refuse_option("--output", "standard input has no name; give a file");
            paths.push_back(folder / fs::path(scenario).filename());
        }
    }
    if (!paths.empty() && paths.size() != arguments.operands.size()) {
        refuse_option("--output", "give one file for each scenario, or one folder that exists");
    }
    return paths;
}

std::vector<TrackModel> track_models(const Arguments& arguments,
                                     const std::vector<inversion::Unknown>& unknowns,
                                     std::vector<FileUse>& inputs) {
    const std::vector<std::string>& scenarios = arguments.operands;
    const std::vector<std::string> tracks = arguments.all("--observed");
    if (tracks.size() != scenarios.size()) {
        refuse_option("--observed",
                      "give one track for each scenario, in the same order; there "
                      "are " +
                          std::to_string(tracks.size()) + " for " +
                          std::to_string(scenarios.size()));
    }
    if (std::ranges::count(scenarios, "-") + std::ranges::count(tracks, "-") > 1) {
        refuse_option("--observed", "only one file can come from standard input");
    }
    std::vector<TrackModel> models;
    for (std::size_t index = 0; index < scenarios.size(); ++index) {
        inversion::ParametricScenario scenario(scenario_of(arguments, scenarios[index], inputs),
                                               unknowns);
        TableReader table(tracks[index]);
        inversion::Track track = inversion::read_track(table, scenario.reference().scene);
        inputs.push_back({"--observed", tracks[index]});
        models.emplace_back(std::move(scenario), std::move(track));
    }
    return models;
}

void print_fits(const Arguments& arguments, std::span<const TrackModel> models,
                std::span<const FittedTrack> fits, OutputFile& file) {
    std::vector<std::string> columns{"scenario"};
    for (const inversion::Unknown& unknown : models.front().scenario().unknowns()) {
        columns.push_back(unknown.change.path);
    }
    columns.insert(columns.end(), {"rms", "points", "outliers"});
    RowWriter rows(file, table_format_of(arguments), columns);
    for (std::size_t track = 0; track < fits.size(); ++track) {
        rows.text(arguments.operands[track]);
        for (const double value : fits[track].values) rows.number(value);
        rows.number(fits[track].rms);
        rows.count(models[track].size());
        rows.count(fits[track].outliers);
        rows.end_row();
    }
    rows.end_table();
}

/// Of the unknowns from `from` up to `to`. `lead` names the scenario, if there are several.
void warn_of_doubts(const TrackModel& model, const FittedTrack& fitted, std::size_t from,
                    std::size_t to, const std::string& lead) {
    for (std::size_t index = from; index < to; ++index) {
        const auto& [change, low, high] = model.scenario().unknowns()[index];
        const double value = fitted.values[index];
        if (fitted.is_loose[index]) {
            warn(lead + change.path + " is not determined: other values in its range fit as well");
        } else if (value == low || value == high) {
            warn(lead + change.path + " is at the end of its range; the best value may lie beyond");
        }
    }
}

Status fit_tracks(const Arguments& arguments) {
    std::vector<inversion::Unknown> unknowns = unknowns_of(arguments, "--free");
    const std::size_t own = unknowns.size();
    std::ranges::move(unknowns_of(arguments, "--shared"), std::back_inserter(unknowns));
    if (unknowns.empty()) refuse_option("--free", "name a value to find, as PATH=LOW:HIGH");
    (void)table_format_of(arguments);

    std::vector<FileUse> inputs;
    std::vector<TrackModel> models = track_models(arguments, unknowns, inputs);
    std::deque<OutputFile> files = open_outputs(inputs, fitted_paths(arguments));

    ProgressBar bar(!arguments.has("--quiet"));
    const std::vector<FittedTrack> fits =
        inversion::fit(models, unknowns.size() - own,
                       effort_of(arguments, inversion::least_runs_per_track * models.size(),
                                 inversion::usual_fit_runs(models.size(), unknowns.size()), bar));
    bar.clear();

    if (!arguments.has("--quiet")) {
        for (std::size_t track = 0; track < fits.size(); ++track) {
            warn_of_scene(models[track].scenario(), fits[track].values);
            warn_of_doubts(models[track], fits[track], 0, own,
                           fits.size() > 1 ? arguments.operands[track] + ": " : "");
        }
        warn_of_doubts(models.front(), fits.front(), own, unknowns.size(), "");
    }
    for (std::size_t track = 0; track + 1 < files.size(); ++track) {
        write_scenario(files[track + 1], models[track].scenario(), fits[track].values);
    }
    print_fits(arguments, models, fits, files.front());
    for (OutputFile& file : files) file.commit();
    return Status::done;
}

}  // namespace

Command fit_command() {
    return {
        .name = "fit",
        .summary = "Find the values that bring a run nearest to a measured track",
        .description =
            "A track has the columns t, id, x, y and perhaps z, at any times, for any of the "
            "bodies "
            "and with gaps. Outliers are found and left out.\nIt prints a row for each scenario, "
            "with the values and the root mean square distance. The answer follows from the "
            "scenario's seed, whatever --jobs is.",
        .operands = {"SCENARIO...", "JSON files, or - for standard input.", 1,
                     Operands::any_number},
        .options = with_inverse_options({
            {.name = "--observed",
             .value = "FILE",
             .help =
                 "The track: CSV, JSON or JSON Lines. One for each scenario, in the same order.",
             .repeats = true},
            {.name = "--free",
             .value = "PATH=LOW:HIGH",
             .help = "A number to find, by its path as for --set. Each scenario has its own.",
             .repeats = true},
            {.name = "--shared",
             .value = "PATH=LOW:HIGH",
             .help = "A number to find that is the same in all the scenarios.",
             .repeats = true},
            {"--runs", "N",
             "The most runs to make; by default 2000 for each number in each scenario. It stops "
             "sooner if only noise is left."},
            {.name = "--output",
             .value = "FILE",
             .help = "Write the fitted scenario here. For several, give one each, or a folder.",
             .alias = "-o",
             .repeats = true},
        }),
        .examples = {{"carom fit shot.json --observed track.csv --free 'actions[0].speed=0.5:6' "
                      "--free 'actions[0].angle_deg=0:360' -o fitted.json",
                      "Recover a stroke from a video's track."},
                     {"carom fit a.json b.json --observed a.csv --observed b.csv --free "
                      "'actions[0].speed=0.5:6' --shared table.cloth.rolling=0.005:0.02",
                      "Measure the cloth from two shots."}},
        .run = fit_tracks,
    };
}

}  // namespace carom::cli
