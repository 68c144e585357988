#include "carom/impact/projected_gradients.hpp"

#include <algorithm>

#include "carom/math/constants.hpp"

namespace carom {
namespace {

/// Conjugate gradients need at most a step per contact in exact arithmetic; each change of the
/// active set starts them again.
constexpr std::size_t steps_per_contact = 20;

/// Keeps the work in proportion to the contacts. A step carries an impulse one body further, so
/// this solves groups some hundreds of bodies across; the next round takes up what is left.
constexpr std::size_t most_steps = 4000;

}  // namespace

ProjectedGradients::Residual ProjectedGradients::measure(std::span<const double> x) const {
    Residual residual;
    for (std::size_t i = 0; i < x.size(); ++i) {
        const double error = x[i] > 0 ? std::abs(violations_[i]) : std::max(0.0, violations_[i]);
        (x[i] > 0 ? residual.free : residual.bound) += weights_[i] * error * error;
        residual.worst = std::max(residual.worst, error);
    }
    return residual;
}

/// Steps to the minimum along `direction_`. If that leaves x >= 0, it searches towards the
/// projection of that point instead, and returns false.
bool ProjectedGradients::descend(ContactSystem& system, ContactGroup group, std::span<double> x) {
    system.multiply(group, direction_, product_);
    const double curvature = sum_of_products(direction_, product_);
    if (!(curvature > 0)) return false;
    double step = sum_of_products(direction_, violations_) / curvature;

    double feasible = infinity;
    for (std::size_t i = 0; i < x.size(); ++i) {
        if (direction_[i] < 0) feasible = std::min(feasible, x[i] / -direction_[i]);
    }
    const bool inside = step <= feasible;
    for (; true; step = std::max(step / 2, feasible)) {
        for (std::size_t i = 0; i < x.size(); ++i) {
            const bool stopped = direction_[i] < 0 && x[i] / -direction_[i] <= step;
            move_[i] = stopped ? -x[i] : step * direction_[i];
        }
        if (inside) {
            for (double& value : product_) value *= step;
            break;
        }
        system.multiply(group, move_, product_);
        if (step == feasible ||
            sum_of_products(move_, violations_) > sum_of_products(move_, product_) / 2)
            break;
    }
    for (std::size_t i = 0; i < x.size(); ++i) {
        x[i] = std::max(0.0, x[i] + move_[i]);
        violations_[i] -= product_[i];
    }
    return inside;
}

bool ProjectedGradients::solve(ContactSystem& system, ContactGroup group, std::span<const double> b,
                               double tolerance, std::span<double> x) {
    const std::size_t size = group.size();
    weights_.resize(size);
    for (std::size_t i = 0; i < size; ++i) weights_[i] = 1 / system.coupling(group[i], group[i]);
    violations_.assign(b.begin(), b.end());
    direction_.assign(size, 0);
    product_.resize(size);
    move_.resize(size);
    std::fill(x.begin(), x.end(), 0);

    double previous = infinity;  // the last squared gradient; infinite to start afresh
    for (std::size_t step = 0; step < std::min(steps_per_contact * size, most_steps); ++step) {
        work_ += size;
        const Residual residual = measure(x);
        if (residual.worst <= tolerance) return true;
        const bool release = residual.bound > residual.free;
        const double carried = release ? 0 : residual.free / previous;
        for (std::size_t i = 0; i < size; ++i) {
            const bool moves = x[i] > 0 || (release && violations_[i] > 0);
            direction_[i] = moves ? weights_[i] * violations_[i] + carried * direction_[i] : 0;
        }
        const bool conjugate = descend(system, group, x);
        previous = conjugate ? residual.free + (release ? residual.bound : 0) : infinity;
    }
    return false;
}

}  // namespace carom
