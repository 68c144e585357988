#include "carom/analysis/sweep/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <new>
#include <tuple>

#include "carom/analysis/sweep/fingerprint.hpp"
#include "carom/io/scenario/expect_mismatches.hpp"
#include "carom/io/text/escape.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/model/build.hpp"

namespace carom {
namespace {

/// The CSV column for the inputs that the first line did not have.
constexpr const char* other_inputs_column = "other_inputs";

/// The base itself need not build, since the sweep may supply what it lacks; but it must be
/// legible.
ScenarioFile legible_base(ScenarioFile base) {
    note_mixed_shapes(base.scenario, base.reading);
    base.reading.shape_dimensions = {};
    if (!base.reading.problems.empty()) (void)build_scenario(base);
    return base;
}

/// No file and no line: a row must be the same wherever the sweep runs.
std::string error_cell(const InputError& error) {
    std::string text;
    for (const Problem& problem : error.problems()) {
        text += (text.empty() ? "" : " | ") + describe({problem.path, problem.message});
    }
    return text;
}

/// Thermal walls and sources' regions draw during a run, and all else while the scene is built.
bool depends_on_seed(Scenario& scenario) {
    const Scene first = build_scene(scenario);
    if (first.has_thermal_walls() || std::ranges::any_of(first.sources, &Source::has_region))
        return true;
    ++scenario.simulation.seed;
    const Scene second = build_scene(scenario);
    const auto start_of = [](const Bodies& bodies) {
        return std::tie(bodies.positions, bodies.velocities, bodies.spins, bodies.orientations);
    };
    if (start_of(first.bodies) != start_of(second.bodies)) return true;
    for (BodyIndex body = 0; body < first.body_count(); ++body) {
        if (first.kind_of(body).radius != second.kind_of(body).radius) return true;
    }
    return false;
}

}  // namespace

ExpectBlock SweepOptions::expect_block() const {
    const auto is_expect = [](const std::string& path) {
        return same_word(parse_path(path, "--report").front().name, "expect");
    };
    return std::ranges::any_of(report, is_expect) ? ExpectBlock::read : ExpectBlock::ignore;
}

Sweep::Sweep(ScenarioFile base, const SweepOptions& options)
    : options_(options),
      base_(legible_base(std::move(base))),
      grid_(options.vary, options.samples, options.seeds, base_.scenario.simulation.seed),
      queue_(grid_.size(), options.shard, options.inputs),
      solver_(common_solver()),
      reference_(reference_scene()),
      report_(reference_.scene, report_plan()) {
    refuse_hopeless_axes();
    refuse_hopeless_expect();
    settle_columns();
}

/// `step` if `auto` would take it for any landmark, since it can run whatever `event` can.
SolverKind Sweep::common_solver() const {
    RunSetup setup = new_setup();
    for (const std::uint64_t run : grid_.landmark_runs()) {
        try {
            setup.select({run});
            Scenario& scenario = setup.scenario();
            scenario.simulation.solver = SolverKind::automatic;
            if (choose_solver(scenario) == SolverKind::step) return SolverKind::step;
        } catch (const InputError&) {
            continue;  // that run's row will say why
        }
    }
    return SolverKind::event;
}

/// The first that builds of the landmarks and the base; for `bodies.*`, the one with most bodies.
LoadedScenario Sweep::reference_scene() const {
    const bool wants_largest = std::ranges::any_of(
        options_.report, [](const std::string& path) { return path.find('*') != path.npos; });
    std::optional<LoadedScenario> best;
    const auto consider = [&](const auto& make_scenario) {
        if (best && !wants_largest) return;
        try {
            Scene scene = build_scene(make_scenario());
            if (best && scene.body_count() <= best->scene.body_count()) return;
            best.emplace().scene = std::move(scene);
        } catch (const InputError&) {
            return;
        }
    };

    RunSetup setup = new_setup();
    RunOrder order = queue_.first();
    for (const std::uint64_t run : grid_.landmark_runs()) {
        order.run = run;
        setup.select(order);
        consider([&]() -> const Scenario& { return setup.scenario(); });
    }
    consider([&]() -> const Scenario& { return base_.scenario; });
    if (!best) return build_scenario(base_);  // which reports why, with the place

    best->files = base_.reading.files;
    const std::vector<std::string>& warnings = base_.reading.warnings;
    best->scene.warnings.insert(best->scene.warnings.end(), warnings.begin(), warnings.end());
    return std::move(*best);
}

ReportPlan Sweep::report_plan() const {
    const auto lists_more_than_numbers = [](const Axis& axis) {
        for (std::uint64_t index = 0; axis.is_list() && index < axis.size(); ++index) {
            if (axis[index].number() == nullptr) return true;
        }
        return false;
    };
    const bool changes_solver =
        solver_ == SolverKind::step && reference_.scene.settings.solver != solver_;
    return {.paths = options_.report,
            .format = options_.format,
            .has_summary = !options_.only,
            .is_open = options_.inputs || changes_solver ||
                       std::ranges::any_of(grid_.axes(), lists_more_than_numbers)};
}

void Sweep::refuse_hopeless_expect() const {
    if (!report_.watchlist().checks_expect || options_.inputs) return;
    for (const Axis& axis : grid_.axes()) {
        if (same_word(axis.change().steps.front().name, "expect")) return;
    }
    const std::optional<Expectation>& expect = base_.scenario.expect;
    if (!expect) throw InputError(Problem{"expect", "the scenario has no such block", "--report"});
    std::vector<Problem> problems = mismatches(*expect, reference_.scene);
    for (Problem& problem : problems) problem = base_.source.locate(std::move(problem));
    if (!problems.empty()) throw InputError(std::move(problems));
}

/// A bad value spoils only its own rows, but a bad path would spoil them all.
void Sweep::refuse_hopeless_axes() const {
    if (options_.inputs) return;  // any line may supply what a path needs
    std::vector<Problem> problems;
    RunSetup setup = new_setup();
    for (const std::uint64_t run : grid_.landmark_runs()) {
        try {
            setup.select({run});
            const Scenario& scenario = setup.scenario();
            const auto is_known = [&](const BodySpec& changes) {
                return reference_.scene.bodies.ids.find(changes.id).has_value();
            };
            if (!std::ranges::all_of(scenario.overrides, is_known)) (void)build_scene(scenario);
            return;
        } catch (const InputError& error) {
            if (problems.empty()) problems = error.problems();
        }
    }
    for (Problem& problem : problems) problem.file = "--vary";
    throw InputError(std::move(problems));
}

bool Sweep::has_idle_seeds() const {
    if (options_.seeds == 1 || options_.inputs) return false;
    RunSetup setup = new_setup();
    bool has_built = false;
    for (const std::uint64_t run : grid_.landmark_runs()) {
        try {
            setup.select({run});
            if (depends_on_seed(setup.scenario())) return false;
            has_built = true;
        } catch (const InputError&) {
            continue;  // that run's row will say why
        }
    }
    return has_built;
}

void Sweep::settle_columns() {
    result_columns_ = report_.columns();
    if (has_seed_column()) result_columns_.insert(result_columns_.begin(), "seed");
    result_columns_.emplace_back("error");
    reserved_columns_ = {result_columns_.begin(), result_columns_.end()};
    reserved_columns_.insert({"run", other_inputs_column, "runs", "sweep"});
    for (const Axis& axis : grid_.axes())
        varied_columns_.push_back(lead_column(axis.change().path));
    reserved_columns_.insert(varied_columns_.begin(), varied_columns_.end());

    RunSetup setup = new_setup();
    setup.select(queue_.first());
    for (const Override& input : setup.inputs()) input_paths_.push_back(input.path);
    if (!queue_.headings().empty()) input_paths_ = queue_.headings();

    set_ending(ending_for(numerics()));
}

/// The revision that last changed the results of the sweep's solver. Shards of two releases may be
/// joined as long as it is the same.
int Sweep::numerics() const {
    constexpr int last_change_to_event_solver = 1;
    const auto names_solver = [](const Axis& axis) {
        return same_word(axis.change().steps.back().name, "solver");
    };
    const bool may_step = solver_ == SolverKind::step || options_.inputs ||
                          base_.scenario.simulation.solver == SolverKind::step ||
                          std::ranges::any_of(grid_.axes(), names_solver);
    return may_step ? numerics_revision : last_change_to_event_solver;
}

std::string Sweep::ending_for(int numerics) const {
    const std::string columns = RowText(Format::csv, result_columns_).header();
    const std::string print = sweep_fingerprint(base_.scenario, grid_, columns, numerics);
    const std::string runs = options_.inputs ? "" : std::to_string(grid_.size());
    if (options_.format == Format::csv) return ',' + runs + ',' + print;
    return ",\"runs\":" + (runs.empty() ? "null" : runs) + ",\"sweep\":\"" + print + "\"}";
}

void Sweep::set_ending(std::string ending) {
    ending_ = std::move(ending);
    clean_ending_ = (options_.format == Format::csv ? "," : "\"error\":null") + ending_;
}

void Sweep::adopt_numerics_of(std::string_view row) {
    for (int earlier = numerics() - 1; earlier > 0 && !row.ends_with(ending_); --earlier) {
        std::string ending = ending_for(earlier);
        has_earlier_numerics_ = row.ends_with(ending);
        if (has_earlier_numerics_) set_ending(std::move(ending));
    }
}

/// A value that is set and also reported needs two names.
std::string Sweep::lead_column(const std::string& path) const {
    return reserved_columns_.contains(path) ? lead_column("initial." + path) : path;
}

std::string Sweep::header() const {
    if (options_.format != Format::csv) return "";
    std::vector<std::string> columns{"run"};
    for (const std::string& path : input_paths_) columns.push_back(lead_column(path));
    if (options_.inputs) columns.emplace_back(other_inputs_column);
    columns.insert(columns.end(), varied_columns_.begin(), varied_columns_.end());
    columns.insert(columns.end(), result_columns_.begin(), result_columns_.end());
    columns.insert(columns.end(), {"runs", "sweep"});
    return RowText(Format::csv, columns).header() + '\n';
}

/// A fraction is written as the number that it is, so that the column can be plotted.
void Sweep::append_cell(std::string& text, const std::string& column, const Json& value) const {
    const std::string* words = value.text();
    if (words != nullptr && words->find('/') != std::string::npos) {
        const std::optional<double> number = typed_number(*words);
        if (number && std::isfinite(*number)) return append_cell(text, column, {*number});
    }
    text += ',';
    if (options_.format != Format::csv) {
        append_json_text(text, column);
        append_json(text += ':', value);
    } else if (value.number() != nullptr) {
        append_number(text, *value.number());
    } else {
        append_csv_text(text, words != nullptr ? *words : json_text(value));
    }
}

void Sweep::append_lead(std::string& text, std::uint64_t run, const RunSetup& setup) const {
    const std::vector<Override>& inputs = setup.inputs();
    if (options_.format != Format::csv) {
        text.append("{\"run\":").append(std::to_string(run));
        for (const Override& input : inputs)
            append_cell(text, lead_column(input.path), input.value);
    } else {
        text += std::to_string(run);
        for (const std::string& path : input_paths_) {
            const auto input = std::ranges::find(inputs, path, &Override::path);
            input == inputs.end() ? void(text += ',') : append_cell(text, path, input->value);
        }
        Json others;
        for (const Override& input : inputs) {
            if (std::ranges::count(input_paths_, input.path) == 0)
                others.add(input.path, input.value);
        }
        if (options_.inputs) others.is_null() ? void(text += ',') : append_cell(text, "", others);
    }
    for (std::size_t axis = 0; axis < varied_columns_.size(); ++axis) {
        append_cell(text, varied_columns_[axis], setup.varied()[axis].value);
    }
    text += ',';
}

SweepWorker::SweepWorker(const Sweep& sweep, PerformRun perform, int threads)
    : sweep_(sweep),
      perform_(std::move(perform)),
      setup_(sweep.new_setup()),
      simulation_(threads),
      watcher_(sweep.report_.watchlist()),
      results_(sweep.options_.format, sweep.result_columns_) {
    loaded_.files = sweep.reference_.files;
}

Summary SweepWorker::simulate(std::uint64_t run) {
    Scenario& scenario = setup_.scenario();
    SolverKind& solver = scenario.simulation.solver;
    if (solver == SolverKind::automatic) solver = sweep_.solver_;
    build_scene(scenario, loaded_.scene);

    const std::span<Observer* const> observers = watcher_.watch(scenario, loaded_.scene);
    return perform_ ? perform_(run, loaded_, simulation_, observers)
                    : simulation_.run(loaded_.scene, observers);
}

std::string SweepWorker::append_row(const RunOrder& order, std::string& text) {
    setup_.select(order);
    std::optional<Summary> summary;
    std::string error;
    try {
        summary = simulate(order.run);
    } catch (const InputError& fault) {
        error = error_cell(fault);
    } catch (const std::runtime_error& fault) {
        error = fault.what();
    } catch (const std::bad_alloc&) {
        error = "out of memory";
    }

    if (sweep_.has_seed_column()) results_.count(setup_.seed());
    if (summary) {
        sweep_.report_.write({*summary, simulation_.state(), watcher_}, results_);
        results_.value({});
    } else {
        for (std::size_t left = sweep_.report_.columns().size(); left > 0; --left)
            results_.value({});
        results_.text(error);
    }
    std::string_view cells = results_.finish();
    if (sweep_.options_.format != Format::csv) cells = cells.substr(1, cells.size() - 2);
    sweep_.append_lead(text, order.run, setup_);
    text.append(cells).append(sweep_.ending_).append("\n");
    return error;
}

}  // namespace carom
