#pragma once

#include <algorithm>

#include "carom/math/constants.hpp"
#include "carom/math/portable.hpp"

namespace carom::event {

/// Converts between the scenario's time t and the solver's own.
///
/// The solver's time counts from an epoch that is moved up now and then, so that it keeps its
/// precision in a long run. Under a drag k it is (1 - exp(-k t)) / k, in which every ball moves at
/// a constant velocity: its true one divided by `decay`.
class Clock {
public:
    Clock() = default;
    Clock(double epoch, double drag) : epoch_(epoch), drag_(drag) {}

    [[nodiscard]] double scenario_time(double own) const {
        return epoch_ + (drag_ > 0 ? -portable::log1p(-drag_ * own) / drag_ : own);
    }

    [[nodiscard]] double own_time(double scenario) const {
        const double elapsed = scenario - epoch_;
        return drag_ > 0 ? std::min(-portable::expm1(-drag_ * elapsed) / drag_, end()) : elapsed;
    }

    /// The scenario's time since `start`, without drag. Drives count in it.
    [[nodiscard]] double time_since(double start, double own) const { return epoch_ - start + own; }

    /// exp(-k t), t being the time since the epoch.
    [[nodiscard]] double decay(double own) const { return 1 - drag_ * own; }

    /// The solver's time at which `decay` has fallen to this.
    [[nodiscard]] double time_of_decay(double share) const { return (1 - share) / drag_; }

    /// When a new epoch must begin.
    [[nodiscard]] double end() const { return drag_ > 0 ? time_of_decay(least_decay) : infinity; }

private:
    /// The solver's time crowds towards 1/k; by this decay it has lost five bits.
    static constexpr double least_decay = 1.0 / 32;

    double epoch_ = 0;
    double drag_ = 0;
};

}  // namespace carom::event
