#include "carom/analysis/sweep/grid.hpp"

#include <algorithm>

#include "carom/model/problem.hpp"

namespace carom {
namespace {

[[noreturn]] void refuse_grid(std::string option, std::string message) {
    throw InputError(Problem{.message = std::move(message), .file = std::move(option)});
}

}  // namespace

SweepGrid::SweepGrid(const std::vector<std::string>& vary, std::optional<std::uint64_t> samples,
                     std::uint64_t seeds, std::uint64_t draw_seed)
    : samples_(samples.value_or(1)), seeds_(seeds), draw_seed_(draw_seed) {
    for (const std::string& assignment : vary) {
        const Axis axis(assignment);
        for (const Axis& earlier : axes_) {
            if (earlier.change().path != axis.change().path) continue;
            refuse_grid("--vary", axis.change().path + " is varied twice");
        }
        axes_.push_back(axis);
    }
    const bool has_draw = std::ranges::any_of(axes_, &Axis::is_draw);
    if (has_draw && !samples) refuse_grid("--vary", "a draw needs --samples N");
    if (samples && !has_draw) {
        refuse_grid("--samples",
                    "nothing is drawn; vary a value by uniform(a,b) or normal(m,s), "
                    "or repeat each run with --seeds N");
    }

    const auto multiply = [&](std::uint64_t count) {
        if (count > max_sweep_runs / size_) {
            refuse_grid("",
                        "the sweep has more runs than the limit of " + number_text(max_sweep_runs));
        }
        size_ *= count;
    };
    multiply(seeds_);
    multiply(samples_);
    strides_.resize(axes_.size());
    for (std::size_t axis = axes_.size(); axis-- > 0;) {
        strides_[axis] = size_;
        multiply(axes_[axis].size());
    }
}

void SweepGrid::changes_of(std::uint64_t run, std::vector<Override>& changes) const {
    // Keeps the draws apart from those that layouts make with the same seed.
    std::uint64_t draw_seed = mix_bits(draw_seed_ + golden_gamma);
    for (std::size_t index = 0; index < axes_.size(); ++index) {
        const Axis& axis = axes_[index];
        if (changes.size() == index) changes.push_back(axis.change());
        changes[index].value = axis.is_draw()
                                   ? Json{axis.draw(Random(++draw_seed, run / seeds_ % samples_))}
                                   : axis[run / strides_[index] % axis.size()];
    }
}

std::vector<std::uint64_t> SweepGrid::landmark_runs() const {
    std::vector<std::uint64_t> runs{0, size_ - seeds_};
    for (std::size_t index = 0; index < axes_.size(); ++index) {
        const std::uint64_t last = axes_[index].size() - 1;
        for (std::uint64_t value = axes_[index].is_list() ? 1 : last; value <= last; ++value) {
            runs.push_back(value * strides_[index]);
            runs.push_back(size_ - seeds_ - value * strides_[index]);
        }
    }
    std::ranges::sort(runs);
    runs.erase(std::unique(runs.begin(), runs.end()), runs.end());
    return runs;
}

}  // namespace carom
