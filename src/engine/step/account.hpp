#pragma once

#include <algorithm>
#include <vector>

#include "carom/model/body.hpp"

namespace carom::step {

/// An impulse on a fixed thing, spread evenly over `span` from the time `from`.
struct Load {
    BodyIndex on = 0;
    Vec3 impulse;
    double from = 0;
    double span = 0;

    [[nodiscard]] Vec3 impulse_by(double time) const {
        if (span == 0) return time >= from ? impulse : Vec3{};
        return std::clamp((time - from) / span, 0.0, 1.0) * impulse;
    }
};

/// What an impact or an island has done that the run must be told of. Each has its own, so that
/// threads share none and the sums come in a fixed order.
struct Account {
    double work = 0;  ///< of driven and thermal walls
    double lost = 0;
    double virial = 0;
    double deepest = 0;  ///< overlap
    std::uint64_t capped_impacts = 0;
    bool is_cut_short = false;  ///< a contact solve ran out of iterations
    std::vector<Load> loads;    ///< only if World::records_loads

    void clear() {
        loads.clear();
        *this = {.loads = std::move(loads)};
    }
};

}  // namespace carom::step
