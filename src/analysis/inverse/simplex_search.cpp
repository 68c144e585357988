#include "carom/analysis/inverse/simplex_search.hpp"

#include <algorithm>
#include <cmath>

namespace carom::inversion {
namespace {

/// A search has stalled after this many runs for each corner of its simplex without a gain.
constexpr std::uint64_t patient_runs_per_corner = 8;

/// A smaller fall, as a share of the shortfall, is taken for a search that has arrived.
constexpr double least_gain = 0.02;

/// Of the first simplex, as a share of the range.
constexpr double first_size = 0.1;

/// `from` + `factor` (`to` - `from`), kept within the cube.
Point along(Point from, const Point& to, double factor) {
    for (std::size_t axis = 0; axis < from.size(); ++axis) {
        from[axis] = std::clamp(from[axis] + factor * (to[axis] - from[axis]), 0.0, 1.0);
    }
    return from;
}

Point centroid_of(std::span<const Candidate> corners) {
    Point centroid(corners.front().point.size());
    for (const Candidate& corner : corners) {
        for (std::size_t axis = 0; axis < centroid.size(); ++axis) {
            centroid[axis] += corner.point[axis] / static_cast<double>(corners.size());
        }
    }
    return centroid;
}

/// The worst corner is reflected in the others, and goes twice as far if that is the best yet. If
/// it would still be the worst it goes half as far, or else the simplex shrinks towards its best.
template <class Evaluate>
void step_simplex(std::vector<Candidate>& corners, Evaluate evaluated) {
    const std::size_t others = corners.size() - 1;
    const Point centroid = centroid_of(std::span(corners).first(others));
    Candidate& worst = corners.back();
    Candidate moved = evaluated(along(centroid, worst.point, -1));
    if (moved.cost < corners.front().cost) {
        Candidate farther = evaluated(along(centroid, worst.point, -2));
        worst = std::move(farther.cost < moved.cost ? farther : moved);
        return;
    }
    if (moved.cost >= corners[others - 1].cost) {
        if (moved.cost < worst.cost) worst = std::move(moved);
        moved = evaluated(along(centroid, worst.point, 0.5));
    }
    if (moved.cost < worst.cost) {
        worst = std::move(moved);
        return;
    }
    for (Candidate& corner : std::span(corners).subspan(1)) {
        corner = evaluated(along(corners.front().point, corner.point, 0.5));
    }
}

}  // namespace

// Each whole 1 of a shortfall is a clause that has failed outright, so a gain is held against the
// part below that.
bool is_gain(double before, double after) {
    return before - after > least_gain * (after - std::floor(after));
}

Candidate simplex_search(const std::function<double(const Point&)>& cost, const Candidate& start,
                         std::uint64_t& allowance, Random& random) {
    double record = start.cost;
    std::uint64_t idle_runs = 0;
    const auto evaluated = [&](Point point) {
        if (allowance == 0) return Candidate{std::move(point)};
        --allowance;
        ++idle_runs;
        const double value = cost(point);
        return Candidate{std::move(point), value};
    };

    std::vector<Candidate> corners{start};
    for (std::size_t axis = 0; axis < start.point.size(); ++axis) {
        Point point = start.point;
        const double step = random.below(2) == 0 ? first_size : -first_size;
        point[axis] += point[axis] + step < 0 || point[axis] + step > 1 ? -step : step;
        corners.push_back(evaluated(std::move(point)));
    }
    while (true) {
        sort_by_cost(corners);
        const Candidate& best = corners.front();
        if (is_gain(record, best.cost)) {
            record = best.cost;
            idle_runs = 0;
        }
        if (best.cost == 0 || allowance == 0 ||
            idle_runs > patient_runs_per_corner * corners.size())
            return best;
        step_simplex(corners, evaluated);
    }
}

}  // namespace carom::inversion
