#include "carom/analysis/inverse/track_model.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace carom::inversion {
namespace {

/// An outlier is this many times as far off as the median, both of its neighbours and of the whole
/// track. For normal noise in a plane that is 5.9 standard deviations: 3 sightings in 100 million.
constexpr double outlier_factor = 5;

/// The neighbours on each side, and so the longest spell of outliers that is seen as such. A longer
/// one cannot be told from a run that has gone astray.
constexpr std::size_t outlier_neighbours = 5;

/// Noise changes from one sighting to the next, and a misfit does not. Successive residuals with a
/// correlation below this are at most a tenth misfit, by their squares.
constexpr double white_correlation = 0.1;

/// Fewer sightings than this can seem uncorrelated by chance.
constexpr std::size_t least_sightings_for_whiteness = 30;

/// Shares of a track's extent. Residuals above the first are not taken for noise, however they
/// scatter: sightings may be too far apart to show a trend. Those below the second are rounding.
constexpr double most_noise = 0.02;
constexpr double negligible_residual = 1e-8;

/// Works out the residuals as the run passes each sighting.
class TrackFollower final : public Observer {
public:
    TrackFollower(std::span<const Sighting> track, std::vector<Vec3>& residuals)
        : track_(track), residuals_(residuals) {}

    [[nodiscard]] Interests interests() const override { return {}; }

    [[nodiscard]] double next_moment() const override {
        return residuals_.size() < track_.size() ? track_[residuals_.size()].time : infinity;
    }

    void on_moment(const Snapshot& state) override {
        while (next_moment() <= state.time()) compare_next(state);
    }

    /// Rounding, or `max_collisions`, may end the run before the track.
    void on_end(const Summary& /*summary*/, const Snapshot& state) override {
        while (residuals_.size() < track_.size()) compare_next(state);
    }

private:
    void compare_next(const Snapshot& state) {
        const Sighting& seen = track_[residuals_.size()];
        Vec3 residual =
            state.scene().space.shortest(state.body(seen.body).position - seen.position);
        if (!seen.has_z) residual.z = 0;
        residuals_.push_back(residual);
    }

    std::span<const Sighting> track_;
    std::vector<Vec3>& residuals_;
};

std::vector<double> lengths_of(std::span<const Vec3> residuals) {
    std::vector<double> lengths;
    lengths.reserve(residuals.size());
    for (const Vec3 residual : residuals) lengths.push_back(length(residual));
    return lengths;
}

}  // namespace

double median_of(std::vector<double> values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

TrackModel::TrackModel(ParametricScenario scenario, Track track)
    : scenario_(std::move(scenario)), track_(std::move(track)), is_outlier_(track_.size()) {
    std::map<BodyIndex, std::vector<std::size_t>> by_body;
    for (std::size_t index = 0; index < size(); ++index) {
        by_body[track_[index].body].push_back(index);
    }
    double squares = 0;
    for (auto& [body, series] : by_body) {
        Vec3 mean;
        for (const std::size_t index : series) mean += track_[index].position;
        mean *= 1 / static_cast<double>(series.size());
        for (const std::size_t index : series) {
            squares += length_squared(track_[index].position - mean);
        }
        series_.push_back(std::move(series));
    }
    extent_ = std::sqrt(squares / static_cast<double>(size()));
}

void TrackModel::evaluate(Estimate& estimate, std::size_t horizon, Runner& runner) const {
    estimate.residuals.clear();
    Scene* scene = runner.build(scenario_, values_at(scenario_.unknowns(), estimate.point));
    if (scene == nullptr) return;
    scene->settings.duration = std::max(0.0, track_[horizon - 1].time - scene->settings.start_time);
    estimate.residuals.reserve(horizon);
    TrackFollower follower({track_.data(), horizon}, estimate.residuals);
    if (!runner.simulate(follower)) estimate.residuals.clear();
}

double TrackModel::cost(const Estimate& estimate, Loss loss) const {
    if (estimate.residuals.empty()) return infinity;
    double sum = 0;
    for (std::size_t index = 0; index < estimate.residuals.size(); ++index) {
        const double squared = length_squared(estimate.residuals[index]);
        sum += loss == Loss::distance ? std::sqrt(squared) : is_outlier_[index] ? 0 : squared;
    }
    return sum;
}

// The slope of |r| is that of r^2 / 2 weighted by 1 / |r|. The nearer half of the sightings are
// weighted alike, as in Huber's loss, or one that is met exactly would outweigh all the others.
std::vector<double> TrackModel::weights(const Estimate& estimate, Loss loss) const {
    std::vector<double> weights = lengths_of(estimate.residuals);
    const double least =
        loss == Loss::squares ? 0 : std::max(median_of(weights), negligible_residual * extent_);
    for (std::size_t index = 0; index < weights.size(); ++index) {
        double& weight = weights[index];
        if (loss == Loss::squares) {
            weight = is_outlier_[index] ? 0 : 1;
        } else {
            weight = weight > least ? least / weight : 1;
        }
    }
    return weights;
}

bool TrackModel::mark_outliers(const Estimate& whole) {
    if (whole.residuals.empty()) return false;
    const std::vector<double> distances = lengths_of(whole.residuals);
    const double usual = std::max(median_of(distances), negligible_residual * extent_);
    const std::vector<bool> before = is_outlier_;
    for (const std::vector<std::size_t>& series : series_) {
        const std::size_t window = std::min(series.size(), 2 * outlier_neighbours + 1);
        for (std::size_t at = 0; at < series.size(); ++at) {
            const std::size_t first =
                std::min(at - std::min(at, outlier_neighbours), series.size() - window);
            std::vector<double> nearby;
            for (const std::size_t index : std::span(series).subspan(first, window)) {
                nearby.push_back(distances[index]);
            }
            is_outlier_[series[at]] =
                distances[series[at]] >
                outlier_factor * std::max(usual, median_of(std::move(nearby)));
        }
    }
    return is_outlier_ != before;
}

std::size_t TrackModel::outliers() const {
    return static_cast<std::size_t>(std::count(is_outlier_.begin(), is_outlier_.end(), true));
}

double TrackModel::rms(const Estimate& whole) const {
    return std::sqrt(cost(whole, Loss::squares) / static_cast<double>(size() - outliers()));
}

bool TrackModel::is_explained_by(const Estimate& whole) const {
    if (rms(whole) <= negligible_residual * extent_) return true;
    if (rms(whole) > most_noise * extent_) return false;
    double products = 0;
    std::size_t pairs = 0;
    for (const std::vector<std::size_t>& series : series_) {
        for (std::size_t at = 1; at < series.size(); ++at) {
            if (is_outlier_[series[at - 1]] || is_outlier_[series[at]]) continue;
            products += dot(whole.residuals[series[at - 1]], whole.residuals[series[at]]);
            ++pairs;
        }
    }
    return pairs >= least_sightings_for_whiteness &&
           products < white_correlation * static_cast<double>(pairs) * square(rms(whole));
}

}  // namespace carom::inversion
