#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "carom/analysis/inverse/track.hpp"
#include "carom/analysis/inverse/workers.hpp"

namespace carom::inversion {

/// How residuals add up to a cost.
enum class Loss : std::uint8_t {
    distance,  ///< their lengths, in which a wild sighting pulls no harder than any other
    squares,   ///< their squares, less the outliers
};

/// Values of the unknowns, and how their run compares with the start of a track.
struct Estimate {
    Point point;
    std::vector<Vec3> residuals{};  ///< from each sighting to its body; none for a bad run
};

/// A scenario with unknowns, held against a track.
class TrackModel {
public:
    TrackModel(ParametricScenario scenario, Track track);

    [[nodiscard]] const ParametricScenario& scenario() const { return scenario_; }
    [[nodiscard]] std::size_t size() const { return track_.size(); }

    /// Makes one run, as far as the first `horizon` sightings go, whatever the scenario's duration.
    void evaluate(Estimate& estimate, std::size_t horizon, Runner& runner) const;

    /// Infinite for a bad run.
    [[nodiscard]] double cost(const Estimate& estimate, Loss loss) const;

    /// The weights with which the sum of squares has the slope of that cost, but for a factor.
    [[nodiscard]] std::vector<double> weights(const Estimate& estimate, Loss loss) const;

    /// Decides afresh which sightings are outliers, and returns whether that changed anything.
    bool mark_outliers(const Estimate& whole);
    [[nodiscard]] std::size_t outliers() const;

    /// The root mean square distance, less the outliers.
    [[nodiscard]] double rms(const Estimate& whole) const;

    /// Whether nothing but the noise of the measurement is left, so that no values could do better.
    [[nodiscard]] bool is_explained_by(const Estimate& whole) const;

private:
    ParametricScenario scenario_;
    Track track_;
    std::vector<std::vector<std::size_t>> series_;  ///< the sightings of each body that has any
    std::vector<bool> is_outlier_;
    double extent_ = 0;  ///< the root mean square distance of sightings from their body's mean
};

/// The upper of the two middle values, if their number is even. There must be some.
[[nodiscard]] double median_of(std::vector<double> values);

}  // namespace carom::inversion
