#include "carom/analysis/inverse/global_fit.hpp"

#include <algorithm>

#include "carom/analysis/inverse/evolution.hpp"
#include "carom/analysis/inverse/least_squares.hpp"

// Each collision multiplies an error in the start, so the cost of a whole track is jagged, with a
// narrow valley at the answer. That of its first moments is smooth, with a wide valley in the same
// place. So a start is fitted to the first few sightings, then to twice as many, and so on. Starts
// are made in rounds until one explains the track. If none does, as with a real table, the best of
// them are bred by differential evolution.
namespace carom::inversion {
namespace {

/// The shortest horizon has at least this many sightings for each free unknown.
constexpr std::size_t sightings_per_unknown = 3;

constexpr std::size_t starts_per_round = 8;

/// A start is the best of this many random points for each free unknown.
constexpr std::size_t scouts_per_unknown = 8;

/// A horizon only has to bring the estimate into the valley of the next.
constexpr int steps_per_horizon = 6;
constexpr double horizon_tolerance = 0.02;

constexpr int polishing_steps = 40;
constexpr double polishing_tolerance = 1e-7;

/// Each pass marks the outliers and fits without them. They seldom change after the second.
constexpr int polishing_passes = 3;

/// The numbers of sightings to fit in turn.
std::vector<std::size_t> horizons_of(const TrackModel& model, std::size_t free) {
    std::vector<std::size_t> horizons{model.size()};
    while (horizons.front() / 2 >= sightings_per_unknown * (free + 1)) {
        horizons.insert(horizons.begin(), horizons.front() / 2);
    }
    return horizons;
}

Estimate follow_horizons(const TrackModel& model, Point point, std::size_t free,
                         std::span<const std::size_t> horizons, std::uint64_t allowance,
                         Runner& runner) {
    if (allowance < horizons.size()) horizons = horizons.last(1);
    allowance -= std::min<std::uint64_t>(allowance, horizons.size());
    const LeastSquares problem{{&model, 1}, free, 0, Loss::distance, runner, allowance};
    Estimate estimate{std::move(point)};
    for (const std::size_t horizon : horizons) {
        model.evaluate(estimate, horizon, runner);
        problem.minimise({&estimate, 1}, steps_per_horizon, horizon_tolerance);
    }
    return estimate;
}

class GlobalFit {
public:
    GlobalFit(TrackModel& model, const Point& guess, std::size_t free, Workers& workers)
        : model_(model),
          guess_(guess),
          free_(free),
          workers_(workers),
          horizons_(horizons_of(model, free)),
          random_(model.scenario().seed(), workers.runs()) {}

    /// Half of the runs are for starts, and all but a twentieth of the rest for evolution.
    Estimate run(std::uint64_t limit) {
        const std::uint64_t runs = workers_.runs_until(limit);
        do {
            if (make_round(limit - runs / 2)) {
                best_ = finalists_.front();
                polish_best(limit - runs / 4);
                if (model_.is_explained_by(best_)) return best_;
            }
        } while (workers_.runs_until(limit - runs / 2) >= starts_per_round * least_allowance());
        evolve(limit - runs / 20);
        polish_best(limit);
        return best_;
    }

private:
    /// For a start to take one step at each horizon.
    [[nodiscard]] std::uint64_t least_allowance() const {
        return scouts_per_unknown * free_ + horizons_.size() * (free_ + 2);
    }

    [[nodiscard]] Point completed(Point free_part) const {
        free_part.insert(free_part.end(), guess_.begin() + std::ssize(free_part), guess_.end());
        return free_part;
    }

    /// Start 0 is the guess. The others begin at horizons of all lengths, since the first sightings
    /// may come before anything happens, or before some of the unknowns have any effect.
    Estimate make_start(std::size_t number, Random random, std::uint64_t allowance,
                        Runner& runner) const {
        if (number == 0) return fit_from(model_, guess_, free_, allowance, runner);
        const std::size_t one = random.below(horizons_.size());
        const std::size_t another = random.below(horizons_.size());
        const std::span horizons = std::span(horizons_).subspan(std::min(one, another));

        const std::uint64_t scouts =
            std::min<std::uint64_t>(scouts_per_unknown * free_, allowance / 2);
        Candidate best{guess_};
        Estimate scout;
        for (std::uint64_t made = 0; made < scouts; ++made) {
            scout.point = completed(random_point(free_, random));
            model_.evaluate(scout, horizons.front(), runner);
            const double cost = model_.cost(scout, Loss::distance);
            if (cost < best.cost) best = {scout.point, cost};
        }
        return follow_horizons(model_, best.point, free_, horizons, allowance - scouts, runner);
    }

    /// Returns whether it found a new leader.
    bool make_round(std::uint64_t limit) {
        const std::uint64_t runs = workers_.runs_until(limit);
        const std::size_t count =
            std::clamp<std::uint64_t>(runs / least_allowance(), 1, starts_per_round);
        const std::uint64_t seed = random_.bits();
        const std::size_t earlier = finalists_.size();
        finalists_.resize(earlier + count);
        workers_.for_each(count, [&](std::size_t index, Runner& runner) {
            finalists_[earlier + index] =
                make_start(starts_ + index, Random(seed, index), runs / count, runner);
        });
        starts_ += count;

        const auto cost = [&](const Estimate& each) { return model_.cost(each, Loss::distance); };
        const double before = cost(finalists_.front());
        std::ranges::stable_sort(finalists_, {}, cost);
        finalists_.resize(std::min(finalists_.size(), Evolution::members_for(free_)));
        return earlier == 0 || cost(finalists_.front()) < before;
    }

    void polish_best(std::uint64_t limit) {
        polish({&model_, 1}, {&best_, 1}, free_, 0, limit, workers_);
    }

    void evolve(std::uint64_t limit) {
        finalists_.insert(finalists_.begin(), best_);
        std::vector<Candidate> members(Evolution::members_for(free_));
        for (std::size_t index = 0; index < members.size(); ++index) {
            members[index].point = random_point(free_, random_);
            if (index >= finalists_.size()) continue;
            std::copy_n(finalists_[index].point.begin(), free_, members[index].point.begin());
            members[index].cost = model_.cost(finalists_[index], Loss::squares);
        }

        Evolution evolution(std::move(members));
        while (workers_.runs_until(limit) > Evolution::members_for(free_)) {
            std::vector<Candidate> offspring = evolution.offspring(random_);
            workers_.for_each(offspring.size(), [&](std::size_t index, Runner& runner) {
                offspring[index].cost =
                    model_.cost(evaluated(offspring[index].point, runner), Loss::squares);
            });
            evolution.select(offspring);
        }
        if (evolution.best().cost >= model_.cost(best_, Loss::squares)) return;
        workers_.for_each(1, [&](std::size_t /*index*/, Runner& runner) {
            best_ = evaluated(evolution.best().point, runner);
        });
    }

    [[nodiscard]] Estimate evaluated(const Point& free_part, Runner& runner) const {
        Estimate estimate{completed(free_part)};
        model_.evaluate(estimate, model_.size(), runner);
        return estimate;
    }

    TrackModel& model_;
    const Point& guess_;
    std::size_t free_;
    Workers& workers_;
    std::vector<std::size_t> horizons_;
    Random random_;
    std::size_t starts_ = 0;
    std::vector<Estimate> finalists_;  ///< where the best starts ended, the nearest first
    Estimate best_;
};

}  // namespace

Estimate fit_globally(TrackModel& model, const Point& guess, std::size_t free, std::uint64_t limit,
                      Workers& workers) {
    return GlobalFit(model, guess, free, workers).run(limit);
}

Estimate fit_from(const TrackModel& model, const Point& guess, std::size_t free,
                  std::uint64_t allowance, Runner& runner) {
    return follow_horizons(model, guess, free, horizons_of(model, free), allowance, runner);
}

void polish(std::span<TrackModel> models, std::span<Estimate> estimates, std::size_t own,
            std::size_t shared, std::uint64_t limit, Workers& workers) {
    std::uint64_t allowance = workers.runs_until(limit);
    const LeastSquares problem{models, own, shared, Loss::squares, workers, allowance};
    for (int pass = 0; pass < polishing_passes; ++pass) {
        bool has_changed = pass == 0;
        for (std::size_t track = 0; track < models.size(); ++track) {
            has_changed |= models[track].mark_outliers(estimates[track]);
        }
        if (!has_changed) return;
        problem.minimise(estimates, polishing_steps, polishing_tolerance);
    }
}

}  // namespace carom::inversion
