#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "carom/analysis/sweep/report.hpp"
#include "carom/analysis/sweep/run_setup.hpp"
#include "carom/engine/simulation.hpp"

namespace carom {

/// Named after the options of `carom sweep`.
struct SweepOptions {
    std::vector<std::string> vary;
    std::optional<std::uint64_t> samples;
    std::uint64_t seeds = 1;
    std::optional<std::string> inputs;
    std::vector<std::string> report;
    bool only = false;
    Shard shard;
    Format format = Format::csv;  ///< or `jsonl`

    /// Whether the scenario's `expect` block is reported, and so must be read.
    [[nodiscard]] ExpectBlock expect_block() const;
};

/// Many runs of one scenario, and the table that they fill. Every shard of a sweep settles on the
/// same solver and the same columns: `run`, the inputs and varied values, `seed`, the report,
/// `error`, and the sweep's size and fingerprint, by which `--resume` and `merge` know their rows.
class Sweep {
public:
    /// Throws InputError for what would spoil every run.
    Sweep(ScenarioFile base, const SweepOptions& options);

    [[nodiscard]] RunQueue& queue() { return queue_; }
    [[nodiscard]] RunSetup new_setup() const { return {base_, grid_}; }

    /// A scene that is typical of the runs, and the files that the scenario reads.
    [[nodiscard]] const LoadedScenario& reference() const { return reference_; }

    /// Whether the seeds would only repeat each run, as far as can be told before the inputs come.
    [[nodiscard]] bool has_idle_seeds() const;

    /// With its newline; empty for JSON Lines.
    [[nodiscard]] std::string header() const;

    /// The start of the row of the run that `setup` has selected: all that is known beforehand.
    void append_lead(std::string& text, std::uint64_t run, const RunSetup& setup) const;

    /// How every row ends, and how one without an error does.
    [[nodiscard]] const std::string& ending() const { return ending_; }
    [[nodiscard]] const std::string& clean_ending() const { return clean_ending_; }

    /// If an earlier release wrote `row` for this very sweep, goes on under its fingerprint.
    void adopt_numerics_of(std::string_view row);
    [[nodiscard]] bool has_earlier_numerics() const { return has_earlier_numerics_; }

private:
    friend class SweepWorker;

    void refuse_hopeless_axes() const;
    void refuse_hopeless_expect() const;
    [[nodiscard]] ReportPlan report_plan() const;
    [[nodiscard]] bool has_seed_column() const { return !options_.only || options_.seeds > 1; }
    [[nodiscard]] SolverKind common_solver() const;
    [[nodiscard]] LoadedScenario reference_scene() const;
    [[nodiscard]] std::string lead_column(const std::string& path) const;
    void append_cell(std::string& text, const std::string& column, const Json& value) const;
    void settle_columns();
    [[nodiscard]] int numerics() const;
    [[nodiscard]] std::string ending_for(int numerics) const;
    void set_ending(std::string ending);

    SweepOptions options_;
    ScenarioFile base_;
    SweepGrid grid_;
    RunQueue queue_;
    SolverKind solver_;
    LoadedScenario reference_;
    Report report_;
    std::vector<std::string> result_columns_;  ///< from `seed` to `error`
    std::set<std::string> reserved_columns_;
    std::vector<std::string> input_paths_;  ///< those of the first line, which get CSV columns
    std::vector<std::string> varied_columns_;
    std::string ending_;
    std::string clean_ending_;
    bool has_earlier_numerics_ = false;
};

/// Runs a scene with the sweep's own observers and any that the caller adds, such as writers.
using PerformRun = std::function<Summary(std::uint64_t run, const LoadedScenario& scenario,
                                         Simulation& simulation, std::span<Observer* const>)>;

/// Makes rows on one thread, and keeps its memory from run to run.
class SweepWorker {
public:
    /// `perform` may be empty.
    SweepWorker(const Sweep& sweep, PerformRun perform, int threads);

    /// Appends the row and its newline. Returns the run's error, which is empty if it had none.
    std::string append_row(const RunOrder& order, std::string& text);

private:
    [[nodiscard]] Summary simulate(std::uint64_t run);

    const Sweep& sweep_;
    PerformRun perform_;
    RunSetup setup_;
    LoadedScenario loaded_;
    Simulation simulation_;
    RunWatcher watcher_;
    RowText results_;
};

}  // namespace carom
