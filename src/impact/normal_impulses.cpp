#include "carom/impact/normal_impulses.hpp"

#include <algorithm>
#include <numeric>

namespace carom {
namespace {

/// Factorising costs the cube of the contacts; past this many, iterating is faster.
constexpr std::size_t largest_dense_group = 96;

/// Solved contacts end this far below the closing speed, so that the next round leaves them alone.
/// It is still some fifty roundings of the largest speed.
constexpr double solved_share = 1.0 / 64;

/// A row that is jammed between two fixed things, and straight but for an angle a, takes an impulse
/// of 1/a to stop it from straightening, and a^2 is soon lost in rounding. Its contacts then yield
/// by this share of their mobility, which leaves them closing at under 2e-6 of the speed.
constexpr double jam_softness = 1e-11;

/// An impulse below this share of the group's largest is what rounding left of a zero.
constexpr double impulse_rounding = 1e-13;

}  // namespace

bool NormalImpulses::solve(ContactSystem& system, ContactGroup group,
                           std::span<const double> wanted, double closing_speed,
                           std::span<double> impulses) {
    const std::size_t size = group.size();
    if (size == 1) {
        double mobility = 0;
        system.fill_matrix(group, {&mobility, 1});
        impulses[0] = mobility > 0 ? std::max(0.0, wanted[0] / mobility) : 0;
        return true;
    }
    return (size <= largest_dense_group &&
            solve_dense(system, group, wanted, closing_speed, impulses)) ||
           sparse_.solve(system, group, wanted, solved_share * closing_speed, impulses);
}

/// Returns false if rounding has ruined the solution, even with the contacts softened.
bool NormalImpulses::solve_dense(ContactSystem& system, ContactGroup group,
                                 std::span<const double> wanted, double closing_speed,
                                 std::span<double> impulses) {
    const std::size_t size = group.size();
    const std::span<double> matrix = dense_.start(size);
    system.fill_matrix(group, matrix);
    dense_.solve(wanted, solved_share * closing_speed, impulses);
    if (!dense_.is_sound(wanted, impulses)) {
        for (std::size_t i = 0; i < size; ++i) matrix[i * size + i] *= 1 + jam_softness;
        dense_.solve(wanted, solved_share * closing_speed, impulses);
        return dense_.is_sound(wanted, impulses);
    }
    dense_.find_null_space(closing_speed, null_space_);
    if (null_space_.empty()) return true;
    shortest_.assign(impulses.begin(), impulses.end());
    shorten(shortest_);
    if (dense_.is_sound(wanted, shortest_))
        std::copy(shortest_.begin(), shortest_.end(), impulses.begin());
    return true;
}

/// With N the null space, the candidates are q + N z >= 0, where q = p - N N^T p is at right angles
/// to N. The shortest has the shortest z, and the dual of that problem has the form solved above:
/// z = N^T m, where m >= 0 minimises m.(N N^T)m/2 + q.m.
void NormalImpulses::shorten(std::span<double> impulses) {
    const std::size_t size = impulses.size();
    const std::span<double> projector = nearest_.start(size);
    std::fill(projector.begin(), projector.end(), 0);
    for (std::size_t at = 0; at < null_space_.size(); at += size) {
        const double* vector = &null_space_[at];
        for (std::size_t i = 0; i < size; ++i) {
            for (std::size_t j = 0; j < size; ++j) projector[i * size + j] += vector[i] * vector[j];
        }
    }
    const auto projected = [&](std::span<const double> values, std::size_t row) {
        return std::inner_product(values.begin(), values.end(), &projector[row * size], 0.0);
    };

    const double noise = impulse_rounding * *std::max_element(impulses.begin(), impulses.end());
    shortfalls_.resize(size);
    multipliers_.resize(size);
    for (std::size_t i = 0; i < size; ++i) shortfalls_[i] = projected(impulses, i) - impulses[i];
    nearest_.solve(shortfalls_, noise, multipliers_);
    for (std::size_t i = 0; i < size; ++i) {
        const double impulse = projected(multipliers_, i) - shortfalls_[i];
        impulses[i] = impulse > noise ? impulse : 0;
    }
}

}  // namespace carom
