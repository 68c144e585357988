#include "carom/analysis/inverse/evolution.hpp"

#include <algorithm>

namespace carom::inversion {
namespace {

/// The chance that a coordinate takes its step. It is high because the valleys of a shot lie askew:
/// speed, aim and spin make up for each other.
constexpr double crossover_rate = 0.9;

/// Each step is scaled by a factor drawn from this range, so that none needs tuning.
constexpr double least_step_factor = 0.3;
constexpr double most_step_factor = 1;

}  // namespace

void sort_by_cost(std::vector<Candidate>& candidates) {
    std::ranges::stable_sort(candidates, {}, &Candidate::cost);
}

Point random_point(std::size_t size, Random& random) {
    Point point(size);
    for (double& share : point) share = random.uniform();
    return point;
}

Evolution::Evolution(std::vector<Candidate> members) : members_(std::move(members)) {
    sort_by_cost(members_);
}

// The child of x is x + F (leader - x) + F (a - b), with the leader from the best quarter, and a
// and b any two members. A step out of the cube goes half way to its face.
std::vector<Candidate> Evolution::offspring(Random& random) const {
    const std::size_t count = members_.size();
    std::vector<Candidate> children = members_;
    for (Candidate& child : children) {
        const Point& leader = members_[random.below(count / least_members)].point;
        const std::size_t a = random.below(count);
        const std::size_t b = (a + 1 + random.below(count - 1)) % count;
        const double factor = random.uniform(least_step_factor, most_step_factor);
        const std::size_t always = random.below(child.point.size());
        for (std::size_t axis = 0; axis < child.point.size(); ++axis) {
            if (random.uniform() >= crossover_rate && axis != always) continue;
            double& x = child.point[axis];
            const double moved =
                x + factor * (leader[axis] - x + members_[a].point[axis] - members_[b].point[axis]);
            x = moved < 0 ? x / 2 : moved > 1 ? (x + 1) / 2 : moved;
        }
    }
    return children;
}

void Evolution::select(std::span<const Candidate> offspring) {
    for (std::size_t index = 0; index < members_.size(); ++index) {
        if (offspring[index].cost <= members_[index].cost) members_[index] = offspring[index];
    }
    sort_by_cost(members_);
}

}  // namespace carom::inversion
