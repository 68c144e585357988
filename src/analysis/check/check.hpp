#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "carom/analysis/diff.hpp"
#include "carom/io/scenario/override.hpp"
#include "carom/model/expectation.hpp"

namespace carom {

/// Seconds. Ample for a scenario that is fit for CI, and short enough to wait out a hang.
inline constexpr double default_engine_timeout = 20;

struct CheckOptions {
    std::vector<Override> overrides;
    std::optional<double> absolute;  ///< each beats the scenario's tolerance
    std::optional<double> relative;
    bool update = false;  ///< write the baseline in place of comparing with it
    bool verify = false;
    int threads = 1;  ///< of one run

    /// The bounds of single fields and, for an engine, the rows and columns to compare.
    DiffOptions comparing{};
    std::vector<std::string> engine{};  ///< the words of its command; none for carom's own check
    double timeout = default_engine_timeout;

    /// Of the numbers that have no bound of their own.
    [[nodiscard]] Tolerance tolerance_for(const std::optional<Expectation>& expect) const;
};

/// In rising order of what matters most for the exit status.
enum class Verdict : std::uint8_t { passed, updated, failed, unfinished, invalid };

struct CheckResult {
    std::string path;
    Verdict verdict = Verdict::passed;
    std::string held_against{};          ///< "expect", "baseline", both, or "engine: ..."
    std::vector<std::string> details{};  ///< why it did not pass, a line each
    std::vector<std::string> files{};    ///< that were read or written
};

struct ScenarioFiles {
    std::vector<std::string> paths;           ///< with the folders that hold no scenario
    std::vector<std::string> idle_baselines;  ///< whose scenario is gone
};

/// The files given, and the .json files in and below the folders given, each once and in a fixed
/// order. Hidden files and folders are left out.
[[nodiscard]] ScenarioFiles find_scenarios(std::span<const std::string> paths);

/// Holds a scenario against its `expect` block and its baseline, or an engine against the scenario.
/// Every fault is in the result.
[[nodiscard]] CheckResult check_scenario(const std::string& path, const CheckOptions& options);

/// Checks `jobs` at a time. `report` is called on this thread, in the order of `paths`.
void check_scenarios(std::span<const std::string> paths, const CheckOptions& options, int jobs,
                     const std::function<void(CheckResult)>& report);

/// As the JUnit XML that CI services read.
[[nodiscard]] std::string junit_xml(std::span<const CheckResult> results, std::string_view suite);

}  // namespace carom
