#include "carom/impact/block_pivoting.hpp"

#include <algorithm>

namespace carom {
namespace {

/// Exchanging whole blocks can cycle. After this many passes contacts are only released, which
/// must end.
constexpr int most_exchanges = 24;

/// A contact pulls if x is below minus this share of the largest; less is rounding.
constexpr double least_pull = 1e-9;

}  // namespace

void BlockPivoting::solve(ContactSystem& system, const Problem& problem, std::span<double> x) {
    const std::size_t size = problem.group.size();
    active_.assign(size, 1);
    slowing_.resize(size);
    bool changed = true;
    for (int pass = 0; changed; ++pass) {
        factorise(system, problem);
        std::copy(problem.b.begin(), problem.b.end(), x.begin());
        solve_active(x);
        system.multiply(problem.group, x, slowing_);

        const double pull = -least_pull * std::max(0.0, *std::max_element(x.begin(), x.end()));
        changed = false;
        for (std::size_t i = 0; i < size; ++i) {
            const bool wrong =
                active_[i] != 0
                    ? x[i] < pull && (problem.may_pull.empty() || problem.may_pull[i] == 0)
                    : pass < most_exchanges && problem.b[i] - slowing_[i] > problem.tolerance;
            if (!wrong) continue;
            active_[i] = active_[i] != 0 ? 0 : 1;
            changed = true;
        }
    }
}

void BlockPivoting::factorise(const ContactSystem& system, const Problem& problem) {
    factor_.clear();
    for (std::size_t i = 0; i < problem.group.size(); ++i) {
        if (active_[i] != 0 && !(factor_.append(system, problem.group[i], problem.softness, 0) > 0))
            active_[i] = 0;
    }
}

void BlockPivoting::solve_active(std::span<double> values) {
    packed_.clear();
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (active_[i] != 0) packed_.push_back(values[i]);
    }
    factor_.solve(packed_);
    std::size_t next = 0;
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = active_[i] != 0 ? packed_[next++] : 0;
}

}  // namespace carom
