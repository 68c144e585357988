#include "carom/analysis/inverse/least_squares.hpp"

#include <algorithm>
#include <cmath>

namespace carom::inversion {
namespace {

/// The step of a finite difference, as a share of the range. It is far above the tolerances of the
/// impact integrators, and too small to cross many of the kinks that collisions make.
constexpr double difference_step = 1e-6;

/// The damping is a multiple of the sum of squares, which makes it free of units. A step in the
/// unit cube is then no longer than 1 / (2 sqrt(damping)), and a value that the sightings say
/// little of stays where it is.
constexpr double first_damping = 1;
constexpr double damping_fall = 5;   ///< after a step that gains
constexpr double damping_rise = 10;  ///< after one that does not
constexpr int tries_for_a_step = 5;

/// Added to each diagonal entry as a share of itself, so that rounding cannot make a pivot vanish
/// when two unknowns have the same effect.
constexpr double pivot_margin = 1e-12;

/// A symmetric, positive definite system, with its right-hand side as a last column.
class NormalEquations {
public:
    explicit NormalEquations(std::size_t size) : size_(size), cells_(size * (size + 1)) {}

    double& at(std::size_t row, std::size_t column) { return cells_[row * (size_ + 1) + column]; }
    double& right(std::size_t row) { return at(row, size_); }

    /// Makes the solution 0 for one unknown.
    void hold(std::size_t unknown) {
        for (std::size_t other = 0; other < size_; ++other) {
            at(unknown, other) = at(other, unknown) = 0;
        }
        at(unknown, unknown) = 1;
        right(unknown) = 0;
    }

    void damp(std::size_t count, double damping) {
        for (std::size_t row = 0; row < count; ++row) {
            at(row, row) += damping + pivot_margin * at(row, row);
        }
    }

    /// Gaussian elimination of the first `count` unknowns, which leaves a system for the others.
    void eliminate(std::size_t count) {
        for (std::size_t pivot = 0; pivot < count; ++pivot) {
            for (std::size_t row = pivot + 1; row < size_; ++row) {
                const double factor = at(row, pivot) / at(pivot, pivot);
                for (std::size_t column = pivot; column <= size_; ++column) {
                    at(row, column) -= factor * at(pivot, column);
                }
            }
        }
    }

    /// Adds the system that `eliminate` left in a larger one.
    void add_remainder_of(NormalEquations& larger) {
        const std::size_t skipped = larger.size_ - size_;
        for (std::size_t row = 0; row < size_; ++row) {
            for (std::size_t column = 0; column <= size_; ++column) {
                at(row, column) += larger.at(skipped + row, skipped + column);
            }
        }
    }

    /// The whole solution, from that for the unknowns that were not eliminated.
    std::vector<double> substitute(std::vector<double> solution) {
        const std::size_t count = size_ - solution.size();
        solution.insert(solution.begin(), count, 0);
        for (std::size_t row = count; row-- > 0;) {
            double rest = right(row);
            for (std::size_t column = row + 1; column < size_; ++column) {
                rest -= at(row, column) * solution[column];
            }
            solution[row] = rest / at(row, row);
        }
        return solution;
    }

    /// The diagonal of the inverse of the part that concerns the first `count` unknowns.
    [[nodiscard]] std::vector<double> inverse_diagonal(std::size_t count) const {
        std::vector<double> diagonal;
        for (std::size_t unknown = 0; unknown < count; ++unknown) {
            NormalEquations copy = *this;
            for (std::size_t row = 0; row < size_; ++row) copy.right(row) = row == unknown ? 1 : 0;
            copy.eliminate(count);
            diagonal.push_back(copy.substitute(std::vector<double>(size_ - count))[unknown]);
        }
        return diagonal;
    }

private:
    std::size_t size_;
    std::vector<double> cells_;
};

/// For one track, with residuals r, Jacobian J and weights W: J'WJ step = -J'Wr.
struct Linearised {
    NormalEquations equations;
    double squares = 0;  ///< r'Wr, and never quite 0
};

/// `probes` are the estimate with each coordinate moved a little. One whose run was bad gives no
/// slope, so its unknown stays put for this step.
Linearised linearise(const Estimate& estimate, std::span<Estimate> probes,
                     const std::vector<double>& weights) {
    const std::vector<Vec3>& residuals = estimate.residuals;
    const auto product = [&](const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
        double sum = 0;
        for (std::size_t at = 0; at < std::min(a.size(), b.size()); ++at) {
            sum += weights[at] * dot(a[at], b[at]);
        }
        return sum;
    };
    Linearised result{NormalEquations(probes.size()),
                      std::max(product(residuals, residuals), 1e-200)};
    for (std::size_t row = 0; row < probes.size(); ++row) {
        std::vector<Vec3>& slopes = probes[row].residuals;
        const double step = probes[row].point[row] - estimate.point[row];
        for (std::size_t at = 0; at < slopes.size(); ++at) {
            slopes[at] = (slopes[at] - residuals[at]) * (1 / step);
        }
        result.equations.right(row) = -product(slopes, residuals);
        for (std::size_t column = 0; column <= row; ++column) {
            result.equations.at(row, column) = result.equations.at(column, row) =
                product(slopes, probes[column].residuals);
        }
    }
    return result;
}

bool spend(std::uint64_t& allowance, std::uint64_t runs) {
    if (allowance < runs) return false;
    allowance -= runs;
    return true;
}

double total_cost(const LeastSquares& problem, std::span<const Estimate> estimates) {
    double sum = 0;
    for (std::size_t track = 0; track < estimates.size(); ++track) {
        sum += problem.models[track].cost(estimates[track], problem.loss);
    }
    return sum;
}

/// Probes go in the direction of `step`, unless that would leave the cube. Empty if the allowance
/// is too small.
std::vector<Linearised> linearise_all(const LeastSquares& problem,
                                      std::span<const Estimate> estimates, double step) {
    const std::size_t size = problem.own + problem.shared;
    if (!spend(problem.allowance, estimates.size() * size)) return {};
    std::vector<Estimate> probes(estimates.size() * size);
    problem.executor.for_each(probes.size(), [&](std::size_t index, Runner& runner) {
        const Estimate& estimate = estimates[index / size];
        probes[index].point = estimate.point;
        double& share = probes[index].point[index % size];
        share += share + step < 0 || share + step > 1 ? -step : step;
        problem.models[index / size].evaluate(probes[index], estimate.residuals.size(), runner);
    });
    std::vector<Linearised> all;
    for (std::size_t track = 0; track < estimates.size(); ++track) {
        all.push_back(linearise(estimates[track], std::span(probes).subspan(track * size, size),
                                problem.models[track].weights(estimates[track], problem.loss)));
    }
    return all;
}

/// Holds each coordinate that is on a face of the cube and would go on through it.
void hold_at_faces(NormalEquations& equations, std::span<const double> shares) {
    for (std::size_t unknown = 0; unknown < shares.size(); ++unknown) {
        if (shares[unknown] == (equations.right(unknown) < 0 ? 0 : 1)) equations.hold(unknown);
    }
}

/// The points after one damped step. Each track's own unknowns are eliminated first, which leaves a
/// small system for the shared ones (the Schur complement), so the work grows only as the tracks.
std::vector<Estimate> stepped(const LeastSquares& problem, std::span<const Estimate> estimates,
                              std::vector<Linearised> tracks, double damping) {
    NormalEquations common(problem.shared);
    for (std::size_t track = 0; track < tracks.size(); ++track) {
        auto& [equations, squares] = tracks[track];
        hold_at_faces(equations, std::span(estimates[track].point).first(problem.own));
        equations.damp(problem.own + problem.shared, damping * squares);
        equations.eliminate(problem.own);
        common.add_remainder_of(equations);
    }
    hold_at_faces(common, std::span(estimates[0].point).subspan(problem.own, problem.shared));
    common.eliminate(problem.shared);
    const std::vector<double> shared_step = common.substitute({});

    std::vector<Estimate> moved;
    for (std::size_t track = 0; track < tracks.size(); ++track) {
        Point point = estimates[track].point;
        const std::vector<double> step = tracks[track].equations.substitute(shared_step);
        for (std::size_t axis = 0; axis < step.size(); ++axis) {
            if (std::isfinite(step[axis]))
                point[axis] = std::clamp(point[axis] + step[axis], 0.0, 1.0);
        }
        moved.push_back({std::move(point)});
    }
    return moved;
}

}  // namespace

void LeastSquares::minimise(std::span<Estimate> estimates, int most_steps, double tolerance) const {
    double cost = total_cost(*this, estimates);
    double damping = first_damping;
    for (int step = 0; step < most_steps && cost > 0 && cost < infinity; ++step) {
        // Probing each side in turn finds the way along a kink, or beside invalid values.
        const std::vector<Linearised> tracks =
            linearise_all(*this, estimates, step % 2 == 0 ? difference_step : -difference_step);
        if (tracks.empty()) return;

        const double before = cost;
        for (int tries = 0; tries < tries_for_a_step && cost == before; ++tries) {
            if (!spend(allowance, estimates.size())) return;
            std::vector<Estimate> trial = stepped(*this, estimates, tracks, damping);
            executor.for_each(trial.size(), [&](std::size_t track, Runner& runner) {
                models[track].evaluate(trial[track], estimates[track].residuals.size(), runner);
            });
            if (const double trial_cost = total_cost(*this, trial); trial_cost < cost) {
                cost = trial_cost;
                std::ranges::move(trial, estimates.begin());
                damping /= damping_fall;
            } else {
                damping *= damping_rise;
            }
        }
        if (before - cost <= tolerance * before) return;
    }
}

// The covariance is s^2 (J'J + s^2)^-1, where s^2 is the variance of a residual. The second s^2
// stands for what the range alone says of a value.
std::vector<std::vector<double>> LeastSquares::standard_errors(
    std::span<const Estimate> estimates) const {
    if (total_cost(*this, estimates) == infinity) return {};
    std::vector<Linearised> tracks = linearise_all(*this, estimates, difference_step);
    if (tracks.empty()) return {};

    double variance = 0;
    double sightings = 0;
    for (std::size_t track = 0; track < tracks.size(); ++track) {
        variance += tracks[track].squares;
        sightings += static_cast<double>(estimates[track].residuals.size());
    }
    variance /= sightings;

    std::vector<std::vector<double>> errors;
    NormalEquations common(shared);
    for (auto& [equations, squares] : tracks) {
        equations.damp(own, variance);
        errors.push_back(equations.inverse_diagonal(own));
        equations.eliminate(own);
        common.add_remainder_of(equations);
    }
    common.damp(shared, variance);
    const std::vector<double> of_shared = common.inverse_diagonal(shared);
    for (std::vector<double>& row : errors) {
        row.insert(row.end(), of_shared.begin(), of_shared.end());
        for (double& error : row) error = std::sqrt(variance * error);
    }
    return errors;
}

}  // namespace carom::inversion
