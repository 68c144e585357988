#include "carom/analysis/check/check.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <future>

#include "carom/analysis/check/baseline_check.hpp"
#include "carom/analysis/check/engine_check.hpp"
#include "carom/analysis/check/expectation_check.hpp"
#include "carom/engine/simulation.hpp"
#include "carom/engine/verifier.hpp"
#include "carom/io/scenario/load.hpp"

namespace carom {
namespace {

/// One scenario, and the observers that judge its run or record it.
class ScenarioCheck {
public:
    ScenarioCheck(const CheckOptions& options, CheckResult& result)
        : options_(options),
          result_(result),
          scenario_(load_scenario(result.path, options.overrides, ExpectBlock::read)) {
        result_.files = scenario_.files;
        tolerances_.general = options.tolerance_for(scenario_.expect);

        if (scenario_.expect)
            observers_.push_back(
                &expectation_.emplace(*scenario_.expect, scenario_.scene, tolerances_.general));
        if (result.path != "-") attach_baseline(baseline_path(result.path));
    }

    void run() {
        if (observers_.empty()) return conclude();
        Verifier verifier;
        if (options_.verify) observers_.push_back(&verifier);
        Simulation(options_.threads).run(scenario_.scene, observers_);

        if (comparison_) fail_with(comparison_->failures());
        if (expectation_) fail_with(expectation_->failures());
        conclude();
    }

private:
    void attach_baseline(const std::string& path) {
        result_.files.push_back(path);
        struct stat status {};
        try {
            if (::lstat(path.c_str(), &status) == 0)
                baseline_.emplace(std::make_unique<TextSource>(path));
        } catch (const InputError&) {
            if (!options_.update) throw;  // an update is the cure for a broken one
        }

        const std::optional<double> interval = choose_sample_interval();
        const Scene& scene = scenario_.scene;
        if (options_.update) {
            writer_ = baseline_writer(scene, file_.emplace(path), interval);
            observers_.push_back(writer_.get());
        } else if (baseline_ && baseline_->header().dimensions != scene.dimensions()) {
            fail_with({"the baseline has " + std::to_string(baseline_->header().dimensions) +
                       " dimensions, and the scenario " + std::to_string(scene.dimensions())});
        } else if (baseline_) {
            observers_.push_back(&comparison_.emplace(*baseline_, tolerances_));
        }
    }

    /// A baseline keeps the --sample-interval that it was written with, so that it can have fewer
    /// frames than its scenario. Returns the interval, unless it is the scenario's own.
    std::optional<double> choose_sample_interval() {
        std::optional<double>& interval = scenario_.scene.settings.sample_interval;
        if (std::ranges::count(options_.overrides, "simulation.sample_interval", &Override::path) >
            0)
            return interval;
        if (!baseline_ || !baseline_->header().sample_interval) return std::nullopt;
        return interval = baseline_->header().sample_interval;
    }

    void fail_with(const std::vector<std::string>& lines) {
        result_.details.insert(result_.details.end(), lines.begin(), lines.end());
        if (!lines.empty()) result_.verdict = Verdict::failed;
    }

    void conclude() {
        const bool has_expectations = expectation_ && expectation_->checked() > 0;
        if (has_expectations) result_.held_against = "expect";
        if (comparison_) result_.held_against += has_expectations ? ", baseline" : "baseline";

        if (result_.verdict == Verdict::failed) {
            if (file_)
                result_.details.emplace_back(
                    "the baseline was not written, because `expect` does not hold");
        } else if (file_) {
            file_->commit();
            result_.verdict = Verdict::updated;
        } else if (result_.held_against.empty()) {
            fail_with(
                {"nothing to check: add an `expect` block, or write a baseline with --update"});
        }
    }

    const CheckOptions& options_;
    CheckResult& result_;
    LoadedScenario scenario_;
    Tolerances tolerances_ = options_.comparing.tolerances;
    std::optional<ExpectationCheck> expectation_;
    std::optional<BaselineReader> baseline_;
    std::optional<BaselineCheck> comparison_;
    std::optional<OutputFile> file_;
    std::unique_ptr<Observer> writer_;
    std::vector<Observer*> observers_;
};

}  // namespace

Tolerance CheckOptions::tolerance_for(const std::optional<Expectation>& expect) const {
    const double own = expect ? expect->tolerance.value_or(default_tolerance) : default_tolerance;
    return {absolute.value_or(own), relative.value_or(own)};
}

CheckResult check_scenario(const std::string& path, const CheckOptions& options) {
    struct stat status {};
    if (path != "-" && ::stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode)) {
        return {path, Verdict::failed, "", {"nothing to check: the folder holds no .json file"}};
    }

    CheckResult result{path};
    try {
        options.engine.empty() ? ScenarioCheck(options, result).run()
                               : check_engine(options, result);
    } catch (const InputError& error) {
        result.verdict = Verdict::invalid;
        for (const Problem& problem : error.problems()) result.details.push_back(describe(problem));
    } catch (const VerifyError& error) {
        result.verdict = Verdict::failed;
        result.details.push_back(std::string("--verify failed: ") + error.what());
    } catch (const std::exception& error) {
        result.verdict = Verdict::unfinished;
        result.details.emplace_back(error.what());
    }
    return result;
}

void check_scenarios(std::span<const std::string> paths, const CheckOptions& options, int jobs,
                     const std::function<void(CheckResult)>& report) {
    std::vector<std::promise<CheckResult>> results(paths.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t at = next++; at < paths.size(); at = next++) {
            results[at].set_value(check_scenario(paths[at], options));
        }
    };
    std::vector<std::future<void>> workers(std::min<std::size_t>(jobs, paths.size()));
    try {
        for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
        for (std::promise<CheckResult>& result : results) report(result.get_future().get());
    } catch (...) {
        next = paths.size();  // the workers are waited for, so they must begin no more
        throw;
    }
}

}  // namespace carom
