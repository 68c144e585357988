#include "carom/impact/active_set.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "carom/math/constants.hpp"

namespace carom {
namespace {

/// A row depends on the active ones if less than this share of its diagonal is left over. The
/// factorisation's own rounding is near 1e-15; a light ball between masses 1e12 times its own still
/// counts as independent.
constexpr double dependent_pivot = 1e-13;

/// A smaller share of a dependent row in an active one is rounding, and pivoting on it would ruin
/// the factor.
constexpr double least_share = 1e-8;

/// A solution is sound if its energy is right to this share. Masses of 1e12 to 1 still are.
constexpr double sound_share = 1e-2;

/// The method ends in about one pass per row. Rounding can make degenerate rows cycle.
constexpr std::size_t passes_per_row = 8;

}  // namespace

std::span<double> ActiveSet::start(std::size_t size) {
    size_ = size;
    matrix_.resize(size * size);
    factor_.resize(size * size);
    violations_.resize(size);
    projection_.resize(size);
    shares_.resize(size);
    return matrix_;
}

/// Fills `projection_` for a row, and returns what is left of its diagonal: 0 if it is dependent.
double ActiveSet::project(std::size_t row) {
    double pivot = at(row, row);
    for (std::size_t i = 0; i < active_.size(); ++i) {
        const double* lower = &factor_[i * size_];
        double value = at(row, active_[i]);
        for (std::size_t j = 0; j < i; ++j) value -= lower[j] * projection_[j];
        projection_[i] = value / lower[i];
        pivot -= square(projection_[i]);
    }
    return pivot > dependent_pivot * at(row, row) ? pivot : 0;
}

void ActiveSet::back_substitute() {
    std::copy_n(projection_.begin(), active_.size(), shares_.begin());
    for (std::size_t i = active_.size(); i-- > 0;) {
        const double* lower = &factor_[i * size_];
        const double share = shares_[i] /= lower[i];
        for (std::size_t j = 0; j < i; ++j) shares_[j] -= lower[j] * share;
    }
}

/// The row must be the last one given to `project`.
void ActiveSet::activate(std::size_t row, double pivot) {
    double* lower = &factor_[active_.size() * size_];
    std::copy_n(projection_.begin(), active_.size(), lower);
    lower[active_.size()] = std::sqrt(pivot);
    active_.push_back(row);
    settled_[row] = 1;
}

/// Without its row, L has one entry too many in each later row; Givens rotations clear them.
void ActiveSet::deactivate(std::size_t place) {
    settled_[active_[place]] = 0;
    active_.erase(active_.begin() + static_cast<std::ptrdiff_t>(place));
    for (std::size_t i = place; i < active_.size(); ++i) {
        std::copy_n(&factor_[(i + 1) * size_], i + 2, &factor_[i * size_]);
    }
    for (std::size_t i = place; i < active_.size(); ++i) {
        const double* first = &factor_[i * size_ + i];
        const double norm = std::sqrt(square(first[0]) + square(first[1]));
        const double cosine = first[0] / norm;
        const double sine = first[1] / norm;
        for (std::size_t j = i; j < active_.size(); ++j) {
            double* pair = &factor_[j * size_ + i];
            const double left = cosine * pair[0] + sine * pair[1];
            pair[1] = cosine * pair[1] - sine * pair[0];
            pair[0] = left;
        }
    }
}

/// Raises x[row] until the row is exact. Returns false if no amount would do.
bool ActiveSet::satisfy(std::size_t row, std::span<double> x) {
    while (true) {
        const double pivot = project(row);
        back_substitute();
        double step = pivot > 0 ? violations_[row] / pivot : infinity;
        std::size_t blocker = active_.size();
        for (std::size_t i = 0; i < active_.size(); ++i) {
            const std::size_t other = active_[i];
            if (shares_[i] <= 0 || x[other] >= step * shares_[i]) continue;
            if (pivot == 0 &&
                square(shares_[i]) * at(other, other) <= square(least_share) * at(row, row)) {
                continue;
            }
            step = x[other] / shares_[i];
            blocker = i;
        }
        if (step == infinity) return false;

        for (std::size_t i = 0; i < active_.size(); ++i) {
            x[active_[i]] = std::max(0.0, x[active_[i]] - step * shares_[i]);
        }
        x[row] += step;
        violations_[row] -= step * pivot;
        if (blocker == active_.size()) {
            activate(row, pivot);
            return true;
        }
        x[active_[blocker]] = 0;
        deactivate(blocker);
    }
}

void ActiveSet::update_violations(std::span<const double> b, std::span<const double> x) {
    std::copy(b.begin(), b.end(), violations_.begin());
    for (std::size_t row = 0; row < size_; ++row) {
        if (x[row] == 0) continue;
        for (std::size_t i = 0; i < size_; ++i) violations_[i] -= at(row, i) * x[row];
    }
}

void ActiveSet::solve(std::span<const double> b, double tolerance, std::span<double> x) {
    std::fill(x.begin(), x.end(), 0);
    active_.clear();
    settled_.assign(size_, 0);
    update_violations(b, x);
    for (std::size_t pass = 0; pass < passes_per_row * size_; ++pass) {
        std::size_t worst = size_;
        double most = tolerance;
        for (std::size_t row = 0; row < size_; ++row) {
            if (settled_[row] != 0 || violations_[row] <= most) continue;
            worst = row;
            most = violations_[row];
        }
        if (worst == size_) return;
        if (!satisfy(worst, x)) settled_[worst] = 1;
        update_violations(b, x);
    }
}

/// At the solution x.Ax = x.b, which is twice the energy taken.
bool ActiveSet::is_sound(std::span<const double> b, std::span<const double> x) {
    update_violations(b, x);
    double work = 0;
    double error = 0;
    for (std::size_t row = 0; row < size_; ++row) {
        work += x[row] * b[row];
        error += x[row] * (std::abs(violations_[row]) + epsilon * at(row, row) * x[row]);
    }
    return error <= sound_share * work;
}

void ActiveSet::find_null_space(double tolerance, std::vector<double>& basis) {
    basis.clear();
    for (std::size_t row = 0; row < size_; ++row) {
        if (settled_[row] != 0 || std::abs(violations_[row]) > tolerance) continue;
        if (const double pivot = project(row); pivot > 0) {
            activate(row, pivot);
            continue;
        }
        // The row is a combination of the active ones: trading it against them changes nothing.
        back_substitute();
        basis.resize(basis.size() + size_, 0);
        double* const added = basis.data() + basis.size() - size_;
        added[row] = 1;
        for (std::size_t i = 0; i < active_.size(); ++i) added[active_[i]] = -shares_[i];

        for (const double* earlier = basis.data(); earlier != added; earlier += size_) {
            const double along = std::inner_product(added, added + size_, earlier, 0.0);
            for (std::size_t i = 0; i < size_; ++i) added[i] -= along * earlier[i];
        }
        const double norm = std::sqrt(std::inner_product(added, added + size_, added, 0.0));
        for (std::size_t i = 0; i < size_; ++i) added[i] /= norm;
    }
}

}  // namespace carom
