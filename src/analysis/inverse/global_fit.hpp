#pragma once

#include <cstdint>

#include "carom/analysis/inverse/track_model.hpp"

namespace carom::inversion {

/// Looks all over the ranges of the first `free` unknowns for the best fit to one track; the other
/// coordinates stay as in `guess`. It marks the model's outliers, and stops when the track is
/// explained or the workers have made `limit` runs in all.
[[nodiscard]] Estimate fit_globally(TrackModel& model, const Point& guess, std::size_t free,
                                    std::uint64_t limit, Workers& workers);

/// Fits the first `free` unknowns from `guess` alone, to ever more of the track. It makes at most
/// `allowance` runs, and at least one.
[[nodiscard]] Estimate fit_from(const TrackModel& model, const Point& guess, std::size_t free,
                                std::uint64_t allowance, Runner& runner);

/// Least squares, in turn with marking the outliers, for estimates that are already near. The
/// coordinates are divided as in LeastSquares.
void polish(std::span<TrackModel> models, std::span<Estimate> estimates, std::size_t own,
            std::size_t shared, std::uint64_t limit, Workers& workers);

}  // namespace carom::inversion
