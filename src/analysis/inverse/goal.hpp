#pragma once

#include <span>
#include <string>
#include <vector>

#include "carom/analysis/inverse/workers.hpp"
#include "carom/math/random.hpp"

namespace carom::inversion {

/// The scatter with which a value is realised, as a player's aim has.
struct Noise {
    Override change;   ///< the path, with no value
    double sigma = 0;  ///< the standard deviation of a normal error
};

/// `PATH=SIGMA`. Throws InputError.
[[nodiscard]] Noise parse_noise(std::string_view assignment, const std::string& option);

/// A scenario's `expect` block, as a function of its free values.
class Goal {
public:
    /// Throws InputError if nothing is expected, or as ParametricScenario does. Noise may be on a
    /// value that is not free, if the scenario gives it.
    Goal(const ScenarioFile& file, const std::vector<Unknown>& free,
         const std::vector<Noise>& noise);

    [[nodiscard]] const ParametricScenario& scenario() const { return scenario_; }

    /// The number of free values, which are the scenario's first unknowns.
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool has_noise() const { return !scatters_.empty(); }

    /// The noise on a free value, as a share of its range.
    [[nodiscard]] double relative_noise(std::size_t unknown) const;

    /// Each of these makes one run. See ExpectationCheck::shortfall; it is infinite for a bad run.
    [[nodiscard]] double shortfall(const Point& point, Runner& runner) const;
    [[nodiscard]] double noisy_shortfall(const Point& point, Random draw, Runner& runner) const;
    [[nodiscard]] bool holds_under_noise(const Point& point, Random draw, Runner& runner) const;
    [[nodiscard]] std::vector<std::string> failures(const Point& point, Runner& runner) const;

private:
    struct Scatter {
        std::size_t unknown;
        double sigma;
    };

    [[nodiscard]] std::vector<Unknown> add_noise(const ScenarioFile& file,
                                                 std::vector<Unknown> free,
                                                 const std::vector<Noise>& noise);
    [[nodiscard]] std::vector<double> noisy_values(const Point& point, Random draw) const;

    std::size_t size_;
    std::vector<Scatter> scatters_;
    std::vector<double> fixed_values_;  ///< of the unknowns that have noise but are not free
    ParametricScenario scenario_;
};

}  // namespace carom::inversion
