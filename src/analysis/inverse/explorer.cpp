#include "carom/analysis/inverse/explorer.hpp"

#include <algorithm>

#include "carom/analysis/inverse/simplex_search.hpp"

namespace carom::inversion {
namespace {

constexpr std::uint64_t starts_at_a_time = 8;

/// A start is the best of this many random points for each free value.
constexpr std::uint64_t random_points_per_unknown = 16;

/// A start should have at least this many runs for each free value, or else there are fewer starts.
constexpr std::uint64_t start_runs_per_unknown = 200;

}  // namespace

bool Explorer::make_starts(std::uint64_t limit) {
    const std::uint64_t runs = workers_.runs_until(limit);
    if (runs == 0) return false;
    std::vector<Candidate> ends(std::clamp<std::uint64_t>(
        runs / start_runs_per_unknown / goal_.size(), 1, starts_at_a_time));
    const std::uint64_t seed = random_.bits();
    workers_.for_each(ends.size(), [&](std::size_t index, Runner& runner) {
        ends[index] = make_start(leaders_.empty() && index == 0, Random(seed, index),
                                 runs / ends.size(), runner);
    });
    for (const Candidate& end : ends) note(end);
    return true;
}

Candidate Explorer::make_start(bool from_guess, Random random, std::uint64_t allowance,
                               Runner& runner) const {
    const auto cost = [&](const Point& point) { return goal_.shortfall(point, runner); };
    const std::uint64_t scouts =
        from_guess ? 1 : std::min(random_points_per_unknown * goal_.size(), (allowance + 1) / 2);
    Candidate best;
    for (std::uint64_t made = 0; made < scouts && best.cost > 0; ++made, --allowance) {
        Point point =
            from_guess ? goal_.scenario().first_guess() : random_point(goal_.size(), random);
        point.resize(goal_.size());
        if (const double value = cost(point); value <= best.cost) best = {std::move(point), value};
    }

    // A simplex can go flat before it arrives, so one that has gained is followed by a new one.
    for (double before = infinity; best.cost > 0 && is_gain(before, best.cost);) {
        before = best.cost;
        best = simplex_search(cost, best, allowance, random);
    }
    return best;
}

void Explorer::evolve(std::uint64_t limit) {
    std::vector<Candidate> members = leaders_;
    while (members.size() < Evolution::members_for(goal_.size())) {
        members.push_back({random_point(goal_.size(), random_)});
    }
    Evolution evolution(std::move(members));
    while (evolution.best().cost > 0 &&
           workers_.runs_until(limit) >= Evolution::members_for(goal_.size())) {
        std::vector<Candidate> offspring = evolution.offspring(random_);
        workers_.for_each(offspring.size(), [&](std::size_t index, Runner& runner) {
            offspring[index].cost = goal_.shortfall(offspring[index].point, runner);
        });
        evolution.select(offspring);
    }
    note(evolution.best());
}

void Explorer::note(const Candidate& end) {
    if (end.cost == 0) answers_.push_back(end.point);
    leaders_.push_back(end);
    sort_by_cost(leaders_);
    leaders_.resize(std::min(leaders_.size(), Evolution::members_for(goal_.size())));
}

}  // namespace carom::inversion
