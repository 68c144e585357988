#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "carom/analysis/sweep/axis.hpp"

namespace carom {

/// Which values each run of a sweep takes. Runs are numbered like the digits of a counter: the
/// first list or range turns slowest, then the later ones, then the sample, and the seed fastest.
/// With `--inputs`, the whole grid repeats for each line.
class SweepGrid {
public:
    /// Draws depend on `draw_seed` and the sample alone, so every point of the grid meets the same
    /// ones. Throws InputError.
    SweepGrid(const std::vector<std::string>& vary, std::optional<std::uint64_t> samples,
              std::uint64_t seeds, std::uint64_t draw_seed);

    [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// Makes `changes` the overrides of a run, one to an axis, reusing its memory.
    void changes_of(std::uint64_t run, std::vector<Override>& changes) const;

    /// What the run adds to the scenario's seed.
    [[nodiscard]] std::uint64_t seed_offset(std::uint64_t run) const { return run % seeds_; }

    /// A few runs that between them take every listed value, and both ends of every range, with the
    /// other axes at their first values and at their last.
    [[nodiscard]] std::vector<std::uint64_t> landmark_runs() const;

private:
    std::vector<Axis> axes_;
    std::vector<std::uint64_t> strides_;  ///< the runs from one value of an axis to the next
    std::uint64_t samples_;
    std::uint64_t seeds_;
    std::uint64_t draw_seed_;
    std::uint64_t size_ = 1;
};

}  // namespace carom
