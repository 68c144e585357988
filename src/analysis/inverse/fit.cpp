#include "carom/analysis/inverse/fit.hpp"

#include <algorithm>

#include "carom/analysis/inverse/global_fit.hpp"
#include "carom/analysis/inverse/least_squares.hpp"

namespace carom::inversion {
namespace {

constexpr std::uint64_t runs_per_unknown = 2000;

/// A value whose standard error is above this share of its range is hardly known better than it was
/// before: one drawn at random from the range has a standard deviation of 0.29.
constexpr double loose_error = 0.2;

/// How often the tracks that the shared values leave unexplained are searched again.
constexpr int second_looks = 2;

class Fit {
public:
    Fit(std::span<TrackModel> models, std::size_t shared, const Effort& effort)
        : models_(models),
          size_(models.front().scenario().unknowns().size()),
          own_(models.size() > 1 ? size_ - shared : size_),
          workers_(effort),
          runs_(effort.runs),
          limit_(runs_ - std::min(runs_ / 4, models.size() * size_)) {}

    std::vector<FittedTrack> run() {
        fit_each_alone(own_ == size_ ? limit_ : limit_ / 2);
        if (own_ < size_) {
            agree_on_shared_values();
            polish_together();
            for (int look = 0; look < second_looks && own_ > 0; ++look) {
                if (look_again()) polish_together();
            }
        }
        return results();
    }

private:
    /// Where the runs should stand once one of `parts` equal shares of those up to `limit` is made.
    [[nodiscard]] std::uint64_t after_share(std::uint64_t limit, std::size_t parts) const {
        return workers_.runs() + workers_.runs_until(limit) / parts;
    }

    void fit_each_alone(std::uint64_t limit) {
        for (TrackModel& model : models_) {
            const std::uint64_t own_limit = after_share(limit, models_.size() - estimates_.size());
            estimates_.push_back(
                fit_globally(model, model.scenario().first_guess(), size_, own_limit, workers_));
        }
    }

    /// Each shared value becomes the median of what the tracks made of it alone, leaving out those
    /// that say nothing of it. Their own values are then fitted to suit.
    void agree_on_shared_values() {
        std::vector<std::vector<bool>> is_loose;
        for (std::size_t track = 0; track < models_.size(); ++track) {
            is_loose.push_back(looseness(track, 1, size_, after_share(limit_, 4)).front());
        }
        for (std::size_t unknown = own_; unknown < size_; ++unknown) {
            std::vector<double> opinions;
            for (std::size_t track = 0; track < models_.size(); ++track) {
                if (!is_loose[track][unknown]) opinions.push_back(estimates_[track].point[unknown]);
            }
            const double agreed = opinions.empty() ? estimates_.front().point[unknown]
                                                   : median_of(std::move(opinions));
            for (Estimate& estimate : estimates_) estimate.point[unknown] = agreed;
        }
        const std::uint64_t allowance = workers_.runs_until(limit_) / 4 / models_.size();
        workers_.for_each(models_.size(), [&](std::size_t track, Runner& runner) {
            estimates_[track] =
                fit_from(models_[track], estimates_[track].point, own_, allowance, runner);
        });
    }

    void polish_together() {
        polish(models_, estimates_, own_, size_ - own_, after_share(limit_, 2), workers_);
    }

    /// Searches the own values of each unexplained track again, now that the shared ones are better
    /// known. Returns whether any track gained.
    bool look_again() {
        std::vector<std::size_t> unexplained;
        for (std::size_t track = 0; track < models_.size(); ++track) {
            if (!models_[track].is_explained_by(estimates_[track])) unexplained.push_back(track);
        }
        const std::uint64_t limit = after_share(limit_, 2);
        std::size_t left = unexplained.size();
        if (workers_.runs_until(limit) < left * least_runs_per_track) return false;

        bool has_gained = false;
        for (const std::size_t track : unexplained) {
            TrackModel& model = models_[track];
            Estimate& estimate = estimates_[track];
            Estimate fresh =
                fit_globally(model, estimate.point, own_, after_share(limit, left--), workers_);
            if (model.cost(fresh, Loss::squares) < model.cost(estimate, Loss::squares)) {
                estimate = std::move(fresh);
                has_gained = true;
            }
            model.mark_outliers(estimate);
        }
        return has_gained;
    }

    /// For `count` tracks from `first`, which unknowns they leave loose; none if there are too few
    /// runs left to tell.
    std::vector<std::vector<bool>> looseness(std::size_t first, std::size_t count, std::size_t own,
                                             std::uint64_t limit) {
        std::uint64_t allowance = workers_.runs_until(limit);
        const LeastSquares problem{
            models_.subspan(first, count), own, size_ - own, Loss::squares, workers_, allowance};
        const auto errors = problem.standard_errors(std::span(estimates_).subspan(first, count));
        std::vector<std::vector<bool>> is_loose(count, std::vector<bool>(size_));
        for (std::size_t track = 0; track < errors.size(); ++track) {
            for (std::size_t unknown = 0; unknown < size_; ++unknown) {
                is_loose[track][unknown] = errors[track][unknown] > loose_error;
            }
        }
        return is_loose;
    }

    std::vector<FittedTrack> results() {
        std::vector<std::vector<bool>> is_loose = looseness(0, models_.size(), own_, runs_);
        std::vector<FittedTrack> results;
        for (std::size_t track = 0; track < models_.size(); ++track) {
            const TrackModel& model = models_[track];
            const Estimate& estimate = estimates_[track];
            if (model.rms(estimate) == infinity) {
                throw RunError("no values were found for which " +
                               model.scenario().base().source.file +
                               " runs to the end of its track, at a finite distance from it");
            }
            results.push_back({values_at(model.scenario().unknowns(), estimate.point),
                               model.rms(estimate), model.outliers(), std::move(is_loose[track])});
        }
        return results;
    }

    std::span<TrackModel> models_;
    std::size_t size_;  ///< the unknowns of one track
    std::size_t own_;   ///< those of them that it shares with no other
    Workers workers_;
    std::uint64_t runs_;
    std::uint64_t limit_;  ///< leaves enough to tell which values are loose
    std::vector<Estimate> estimates_;
};

}  // namespace

std::uint64_t usual_fit_runs(std::size_t tracks, std::size_t unknowns) {
    return runs_per_unknown * tracks * unknowns;
}

std::vector<FittedTrack> fit(std::span<TrackModel> models, std::size_t shared,
                             const Effort& effort) {
    return Fit(models, shared, effort).run();
}

}  // namespace carom::inversion
