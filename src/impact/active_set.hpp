#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace carom {

/// Minimises x.Ax/2 - b.x over x >= 0, to rounding, for a small dense positive semi-definite A.
///
/// It is the active-set method of Goldfarb and Idnani (1983): take the most violated row, raise its
/// x while keeping the active rows exact, and drop any whose x reaches zero on the way. The active
/// rows stay independent, so their Cholesky factor exists even where A is singular.
class ActiveSet {
public:
    /// Sizes the problem, and returns A, row by row, for the caller to fill.
    std::span<double> start(std::size_t size);

    /// Rows count as satisfied once b - Ax is at most `tolerance`. Where no x satisfies them all,
    /// some are left violated.
    void solve(std::span<const double> b, double tolerance, std::span<double> x);

    /// Whether x is a solution. In a nearly singular matrix, rounding can ruin it.
    [[nodiscard]] bool is_sound(std::span<const double> b, std::span<const double> x);

    /// After `solve`: an orthonormal basis, vector after vector, of the changes to x that leave Ax
    /// as it is and involve only rows that are within `tolerance` of exact.
    void find_null_space(double tolerance, std::vector<double>& basis);

private:
    [[nodiscard]] double at(std::size_t row, std::size_t column) const {
        return matrix_[row * size_ + column];
    }
    double project(std::size_t row);
    void back_substitute();
    void activate(std::size_t row, double pivot);
    void deactivate(std::size_t place);
    bool satisfy(std::size_t row, std::span<double> x);
    void update_violations(std::span<const double> b, std::span<const double> x);

    std::size_t size_ = 0;
    std::vector<double> matrix_;
    std::vector<double> factor_;       ///< L, with L L^T the active part of A
    std::vector<std::size_t> active_;  ///< in the order of L's rows
    std::vector<char> settled_;        ///< active, or found impossible to satisfy
    std::vector<double> violations_;   ///< b - Ax
    std::vector<double> projection_;   ///< L^-1 times a column of A
    std::vector<double> shares_;       ///< that column as a combination of the active ones
};

}  // namespace carom
