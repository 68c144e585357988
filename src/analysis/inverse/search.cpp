#include "carom/analysis/inverse/search.hpp"

#include <algorithm>
#include <cmath>

#include "carom/analysis/inverse/chance.hpp"
#include "carom/analysis/inverse/explorer.hpp"

namespace carom::inversion {
namespace {

/// Two points are alike if no value differs by more than this share of its range.
constexpr double alike_share = 0.02;

/// The answers that are compared under noise at most, and how many of the best are then improved,
/// beyond the number that was asked for.
constexpr std::size_t most_contenders = 256;
constexpr std::size_t extra_climbs = 5;

/// Enough to find the middle of a window, for each free value and one more.
constexpr std::uint64_t centring_runs = 100;

/// The first `count` of `points`, with each that is like an earlier one moved to the back.
struct Selection {
    explicit Selection(std::size_t wanted) : count(wanted) {}

    void offer(const Point& point) {
        if (is_full()) return;
        const auto is_alike = [&](const Point& other) {
            return std::ranges::equal(
                point, other, [](double a, double b) { return std::abs(a - b) <= alike_share; });
        };
        if (std::ranges::none_of(unlike, is_alike)) {
            unlike.push_back(point);
        } else if (alike.size() < count && std::ranges::count(unlike, point) == 0 &&
                   std::ranges::count(alike, point) == 0) {
            alike.push_back(point);
        }
    }

    [[nodiscard]] bool is_full() const { return unlike.size() == count; }

    [[nodiscard]] std::vector<Point> points() const {
        std::vector<Point> all = unlike;
        all.insert(all.end(), alike.begin(), alike.end());
        all.resize(std::min(all.size(), count));
        return all;
    }

    std::size_t count;
    std::vector<Point> unlike;
    std::vector<Point> alike;
};

std::vector<Point> most_unlike(const std::vector<Point>& points, std::size_t count) {
    Selection selection(count);
    for (const Point& point : points) selection.offer(point);
    return selection.points();
}

class Search {
public:
    Search(const Goal& goal, std::size_t count, const Effort& effort)
        : goal_(goal),
          count_(count),
          runs_(effort.runs),
          workers_(effort),
          random_(goal.scenario().seed()),
          explorer_(goal, Random(random_.bits()), workers_) {}

    SearchResult run() {
        const std::vector<Point> found = explore();
        if (found.empty()) return nearest_miss();
        return {goal_.has_noise() ? most_forgiving(found) : centred(found)};
    }

private:
    [[nodiscard]] std::uint64_t runs_left() const { return workers_.runs_until(runs_); }

    [[nodiscard]] std::vector<double> values_of(const Point& point) const {
        return values_at(goal_.scenario().unknowns(), point);
    }

    /// With noise it takes two fifths of the runs, unless it needs more to find a first answer. If
    /// two thirds of them find none, the rest go to evolution.
    std::vector<Point> explore() {
        const std::vector<Point>& answers = explorer_.answers();
        const std::uint64_t last = runs_ - (goal_.has_noise() ? runs_ / 10 : 1);
        while (answers.empty() && explorer_.make_starts(runs_ / 3 * 2)) {
        }
        if (answers.empty()) explorer_.evolve(last);

        Selection selection(goal_.has_noise() ? std::max(most_contenders, count_) : count_);
        const std::uint64_t limit = goal_.has_noise() && !answers.empty() ? runs_ / 5 * 2 : last;
        std::size_t offered = 0;
        do {
            for (; offered < answers.size(); ++offered) selection.offer(answers[offered]);
        } while (!selection.is_full() && explorer_.make_starts(limit));
        return selection.points();
    }

    SearchResult nearest_miss() {
        SearchResult result{.nearest_values = values_of(explorer_.nearest().point)};
        workers_.for_each(1, [&](std::size_t /*index*/, Runner& runner) {
            result.nearest_failures = goal_.failures(explorer_.nearest().point, runner);
        });
        result.runs = workers_.runs();
        return result;
    }

    /// A search arrives at the edge of a window, where rounding the answer would spoil it. Only the
    /// first is moved, since answers in one window would all meet in its middle.
    std::vector<Answer> centred(std::vector<Point> points) {
        const std::uint64_t runs = std::min(runs_left(), centring_runs * (goal_.size() + 1));
        const std::vector<Point> moved = climb_from(points.front(), runs, goal_, random_, workers_);
        if (!moved.empty()) points.front() = moved.front();
        std::vector<Answer> answers;
        answers.reserve(points.size());
        for (const Point& point : points) answers.push_back({values_of(point)});
        return answers;
    }

    /// Of the runs that are left, a quarter go to choosing where to climb, two fifths to the
    /// climbs, a quarter to choosing among their ends, and the rest to the estimates.
    std::vector<Answer> most_forgiving(const std::vector<Point>& found) {
        const std::uint64_t runs = runs_left();
        const std::size_t climbs = count_ + extra_climbs;
        const std::vector<Point> starts = most_unlike(
            ranked_by_chance(found, climbs, runs / 4, goal_, random_, workers_), climbs);

        std::vector<Point> ends;
        for (const Point& start : starts) {
            const std::uint64_t each = runs / 5 * 2 / starts.size();
            std::ranges::move(climb_from(start, each, goal_, random_, workers_),
                              std::back_inserter(ends));
        }
        ends.insert(ends.end(), starts.begin(), starts.end());
        return estimated(most_unlike(
            ranked_by_chance(ends, count_, runs / 4, goal_, random_, workers_), count_));
    }

    std::vector<Answer> estimated(const std::vector<Point>& points) {
        std::vector<Contender> finalists;
        for (const Point& point : points) {
            if (finalists.size() < runs_left()) finalists.push_back({point});
        }
        draw_for(finalists, runs_left() / finalists.size(), goal_, random_, workers_);
        std::ranges::stable_sort(finalists, std::greater{}, &Contender::successes);

        std::vector<Answer> answers;
        for (const auto& [point, draws, successes] : finalists) {
            const auto count = static_cast<double>(draws);
            const double chance = static_cast<double>(successes) / count;
            answers.push_back({values_of(point), chance, std::sqrt(chance * (1 - chance) / count)});
        }
        return answers;
    }

    const Goal& goal_;
    std::size_t count_;
    std::uint64_t runs_;
    Workers workers_;
    Random random_;
    Explorer explorer_;
};

}  // namespace

SearchResult search(const Goal& goal, std::size_t count, const Effort& effort) {
    return Search(goal, count, effort).run();
}

}  // namespace carom::inversion
