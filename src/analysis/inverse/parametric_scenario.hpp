#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "carom/analysis/inverse/unknown.hpp"
#include "carom/io/scenario/load.hpp"

namespace carom::inversion {

/// A scenario of which some numbers are unknown. It need not be valid for all their values, nor
/// without them.
class ParametricScenario {
public:
    /// Throws InputError for a path that takes no number, or if no values give a valid scene.
    ParametricScenario(ScenarioFile base, std::vector<Unknown> unknowns);

    [[nodiscard]] const ScenarioFile& base() const { return base_; }
    [[nodiscard]] const std::vector<Unknown>& unknowns() const { return unknowns_; }
    [[nodiscard]] std::uint64_t seed() const { return base_.scenario.simulation.seed; }

    /// The scene for some valid values. All have the same bodies and walls, in the same order.
    [[nodiscard]] const LoadedScenario& reference() const { return reference_; }

    /// The scenario's own values, as a first guess. Where it gives none within the range, the
    /// middle of the range.
    [[nodiscard]] const Point& first_guess() const { return first_guess_; }

    /// With `values` for the first unknowns, and the rest left alone. Throws InputError.
    [[nodiscard]] Scenario with(std::span<const double> values) const;

    /// What the reference scene has at a path that the scenario leaves to a default, if it says.
    [[nodiscard]] std::optional<double> default_value(const Override& path) const;

private:
    [[nodiscard]] std::vector<double> find_valid_values() const;
    void refuse_idle_paths() const;

    ScenarioFile base_;
    std::vector<Unknown> unknowns_;
    std::vector<double> reference_values_;
    LoadedScenario reference_;
    Point first_guess_;
};

/// Whether two paths lead to one number. Throws InputError if either leads nowhere.
[[nodiscard]] bool is_same_number(const ScenarioFile& file, const Override& a, const Override& b);

/// The number that a scenario has at a path. It is absent where the key is left out and its default
/// depends on the scene. Throws InputError if there is no such path.
[[nodiscard]] std::optional<double> written_value(const ScenarioFile& file, const Override& path);

}  // namespace carom::inversion
