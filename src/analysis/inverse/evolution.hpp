#pragma once

#include <span>
#include <vector>

#include "carom/analysis/inverse/unknown.hpp"
#include "carom/math/constants.hpp"
#include "carom/math/random.hpp"

namespace carom::inversion {

struct Candidate {
    Point point;
    double cost = infinity;  ///< infinite for an invalid scene or an unfinished run
};

/// The cheapest first; equals keep their order.
void sort_by_cost(std::vector<Candidate>& candidates);

/// Uniform in the unit cube.
[[nodiscard]] Point random_point(std::size_t size, Random& random);

/// Differential evolution, in the variant called current-to-pbest/1/bin. Steps are differences
/// between members, so they take on the scale and the direction of whatever valley the population
/// is in. It compares costs and never subtracts them, so jumps and invalid runs do not upset it.
///
/// The caller works out the cost of each of the `offspring`, and hands them to `select`.
class Evolution {
public:
    static constexpr std::size_t least_members = 4;

    /// The number of members that suits so many unknowns.
    [[nodiscard]] static std::size_t members_for(std::size_t unknowns) { return 8 + 4 * unknowns; }

    explicit Evolution(std::vector<Candidate> members);

    [[nodiscard]] const Candidate& best() const { return members_.front(); }

    /// One for each member.
    [[nodiscard]] std::vector<Candidate> offspring(Random& random) const;

    /// Each takes the place of its parent, unless it is worse.
    void select(std::span<const Candidate> offspring);

private:
    std::vector<Candidate> members_;  ///< the cheapest first
};

}  // namespace carom::inversion
