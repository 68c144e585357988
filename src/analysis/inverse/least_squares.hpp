#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "carom/analysis/inverse/track_model.hpp"

namespace carom::inversion {

/// Levenberg and Marquardt's method within the unit cube, for one or more tracks at once. Of each
/// estimate's point, the first `own` coordinates are its own, the next `shared` are the same for
/// all, and the rest stay as they are. Derivatives are finite differences.
///
/// There is an estimate for each model, and it is fitted to as many sightings as it has residuals.
struct LeastSquares {
    std::span<const TrackModel> models;
    std::size_t own = 0;
    std::size_t shared = 0;
    Loss loss = Loss::squares;
    Executor& executor;
    std::uint64_t& allowance;  ///< of runs, which is used up

    /// Stops once a step gains less than the share `tolerance` of the cost.
    void minimise(std::span<Estimate> estimates, int most_steps, double tolerance) const;

    /// For each estimate, the standard error of each coordinate that can move, were the residuals
    /// independent noise; that of its own, for the shared values as they are. It nears 1 for one
    /// that the track says nothing of. Empty if the allowance is too small or a run is bad.
    [[nodiscard]] std::vector<std::vector<double>> standard_errors(
        std::span<const Estimate> estimates) const;
};

}  // namespace carom::inversion
