#pragma once

#include <cmath>

#include "carom/math/vector.hpp"

namespace carom {

/// Where bodies live: open space, or space that repeats along some axes.
struct Space {
    int dimensions = 3;
    Vec3 origin;  ///< the low corner of the periodic box
    Vec3 period;  ///< 0 along an axis that does not repeat

    [[nodiscard]] bool repeats() const { return period != Vec3{}; }

    /// The shortest of the offsets that are the same as `offset` but for whole periods.
    [[nodiscard]] Vec3 shortest(Vec3 offset) const {
        for (int axis = 0; axis < 3; ++axis) {
            if (period[axis] > 0 && std::abs(offset[axis]) > period[axis] / 2) {
                offset[axis] -= period[axis] * std::round(offset[axis] / period[axis]);
            }
        }
        return offset;
    }

    /// The image of `position` in the periodic box. One that is inside keeps its bits.
    [[nodiscard]] Vec3 wrap(Vec3 position) const {
        for (int axis = 0; axis < 3; ++axis) {
            const double low = origin[axis];
            const double high = low + period[axis];
            double& value = position[axis];
            if (period[axis] == 0 || (value >= low && value < high)) continue;
            value -= period[axis] * std::floor((value - low) / period[axis]);
            if (value < low || value >= high) value = low;  // rounding left it on the seam
        }
        return position;
    }
};

}  // namespace carom
