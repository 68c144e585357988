#pragma once

#include <algorithm>
#include <cstdint>

#include "carom/math/constants.hpp"

namespace carom {

/// Keeps the first of the highest values offered. It selects by a mask, because compilers would
/// branch, and which one wins is a coin toss.
struct Highest {
    double value = -infinity;
    std::uint32_t index = 0;

    void offer(double other, std::uint32_t other_index) {
        const std::uint32_t mask = 0U - static_cast<std::uint32_t>(other > value);
        index ^= (index ^ other_index) & mask;
        value = std::max(other, value);  // in this order it shares no comparison with the mask
    }
};

}  // namespace carom
