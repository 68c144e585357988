#include "carom/analysis/check/engine_check.hpp"

#include <algorithm>
#include <sstream>

#include "carom/analysis/check/subprocess.hpp"
#include "carom/engine/simulation.hpp"
#include "carom/engine/verifier.hpp"
#include "carom/io/output/run_writers.hpp"
#include "carom/io/scenario/flat.hpp"
#include "carom/io/scenario/load.hpp"

namespace carom {
namespace {

/// Room for an engine that prints far more frames than it is asked for, though not without end.
constexpr std::uint64_t output_allowance = std::uint64_t{64} << 20;
constexpr std::uint64_t output_per_byte_of_carom = 100;

constexpr const char* engine_output_name = "engine";

class EngineCheck {
public:
    EngineCheck(const CheckOptions& options, CheckResult& result)
        : options_(options), result_(result) {}

    void run() {
        flatten();
        run_carom();
        const std::uint64_t bytes = output_allowance + output_per_byte_of_carom * reference_.size();
        if (const auto failure = engine_.run(options_.engine, {options_.timeout, bytes})) {
            return blame_engine("the engine " + *failure);
        }
        if (engine_.output.size() == 0) return blame_engine("the engine printed nothing");
        try {
            compare();
        } catch (const InputError& error) {
            Problem problem = error.problems().front();
            if (!problem.file.starts_with("--")) problem.file = engine_output_name;
            blame_engine("the engine's output is not a trajectory to compare: " +
                         describe(problem));
        }
    }

private:
    void flatten() {
        const LoadedScenario scenario =
            load_scenario(result_.path, options_.overrides, ExpectBlock::read);
        result_.files = scenario.files;
        comparing_ = options_.comparing;
        comparing_.tolerances.general = options_.tolerance_for(scenario.expect);

        OutputFile file(engine_.input.path());
        write_flat_scenario(scenario.scene, [&](std::string_view text) { file.write(text); });
        file.commit();
    }

    /// From the very text that the engine gets, and with every field that it might print.
    void run_carom() {
        const Scene scene = load_scenario(engine_.input.path()).scene;
        TrajectoryOptions all;
        for (std::size_t field = 0; field < field_names.size(); ++field) {
            all.fields.push_back(static_cast<Field>(field));
        }
        OutputFile file(reference_.path());
        const std::unique_ptr<Observer> writer = trajectory_writer(scene, file, Format::csv, all);
        Verifier verifier;
        std::vector<Observer*> observers{writer.get()};
        if (options_.verify) observers.push_back(&verifier);
        end_ = std::min(comparing_.until, Simulation(options_.threads).run(scene, observers).time);
        file.commit();
    }

    void compare() {
        const auto open = [](const TemporaryFile& file, const char* name) {
            return diff_input(std::make_unique<TextSource>(file.path()), 1, name);
        };
        const std::unique_ptr<DiffInput> expected = open(reference_, "carom");
        const std::unique_ptr<DiffInput> got = open(engine_.output, engine_output_name);
        const std::vector<std::string> columns =
            got->columns(RowKind::frames).value_or(std::vector<std::string>{});
        for (const std::string column : {"t", "x", "y"}) {
            if (std::ranges::count(columns, column) > 0 || !comparing_.fields.empty()) continue;
            throw InputError(Problem{.message = "there is no column " + column});
        }

        const DiffResult found = diff(*expected, *got, comparing_);
        const DiffResult::Part& part = found.parts.front();
        if (found.differs()) {
            result_.verdict = Verdict::failed;
            std::vector<std::string>& lines = result_.details = found.lines();
            std::rotate(lines.begin(), lines.begin() + 1, lines.end());  // the count is last
        } else if (stops_early(part.findings)) {
            blame_engine("the engine's last time in common is " +
                         number_text(part.findings.last_time) + ", but the run goes on to " +
                         number_text(end_));
        }
        result_.held_against = "engine: " + std::to_string(part.findings.rows) + " rows of";
        for (const std::string& column : part.compared) {
            result_.held_against += (&column == part.compared.data() ? " " : ", ") + column;
        }
    }

    /// Passing over the times that the engine lacks must not excuse it from the end of the run.
    [[nodiscard]] bool stops_early(const Findings& findings) const {
        const double next = findings.last_time + findings.longest_gap;
        return comparing_.common_times && next < end_ && !Tolerance{}.agree(next, end_);
    }

    /// With the last that it said on standard error, where a stack trace would end.
    void blame_engine(std::string cause) {
        constexpr std::size_t most_lines = 10;
        constexpr std::size_t most_bytes = 2000;
        result_.verdict = Verdict::failed;
        std::vector<std::string>& lines = result_.details;
        lines = {std::move(cause)};
        std::istringstream said(engine_.errors.tail(most_bytes));
        for (std::string line; std::getline(said, line);) {
            lines.push_back("| " + line);
            if (lines.size() > most_lines + 1) lines.erase(lines.begin() + 1);
        }
    }

    const CheckOptions& options_;
    CheckResult& result_;
    DiffOptions comparing_;
    Subprocess engine_;
    TemporaryFile reference_;  ///< carom's trajectory
    double end_ = 0;           ///< of what is compared
};

}  // namespace

void check_engine(const CheckOptions& options, CheckResult& result) {
    EngineCheck(options, result).run();
}

}  // namespace carom
