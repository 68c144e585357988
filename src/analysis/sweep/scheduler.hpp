#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "carom/analysis/sweep/sweep.hpp"

namespace carom {

/// The rows of some neighbouring runs.
struct RowBatch {
    std::string text;
    std::uint64_t rows = 0;
    std::uint64_t failures = 0;
    std::string first_failure;  ///< "run 7: cause"
};

struct SweepWorkforce {
    int jobs = 1;     ///< runs at a time
    int threads = 1;  ///< for each run
    PerformRun perform{};
};

/// Makes the runs that are left in the sweep's queue. `deliver` gets their rows in the order of the
/// runs, on one thread at a time, as soon as they are ready. An exception from it ends the sweep.
void run_sweep(Sweep& sweep, const SweepWorkforce& workforce,
               const std::function<void(const RowBatch&)>& deliver);

}  // namespace carom
