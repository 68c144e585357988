#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "carom/analysis/inverse/track_model.hpp"

namespace carom::inversion {

/// Fewer runs than this for each track cannot be divided among the stages of a fit.
inline constexpr std::uint64_t least_runs_per_track = 100;

/// What was found for one track.
struct FittedTrack {
    std::vector<double> values;  ///< of the unknowns
    double rms = 0;              ///< of the distances, less the outliers
    std::size_t outliers = 0;
    std::vector<bool> is_loose;  ///< for each unknown, whether other values would fit as well
};

/// The runs that a fit may make unless it is told otherwise.
[[nodiscard]] std::uint64_t usual_fit_runs(std::size_t tracks, std::size_t unknowns);

/// Finds the values that bring each model's run nearest to its track. The models have the same
/// unknowns, of which the last `shared` take one value for all. Throws RunError if no values give
/// runs that finish.
[[nodiscard]] std::vector<FittedTrack> fit(std::span<TrackModel> models, std::size_t shared,
                                           const Effort& effort);

}  // namespace carom::inversion
