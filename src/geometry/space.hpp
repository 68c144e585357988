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
        const auto along = [](double value, double length) {
            if (std::abs(value) <= length / 2 || length == 0) return value;
            if (std::abs(value) < 1.5 * length) return value - std::copysign(length, value);
            return value - length * std::round(value / length);
        };
        return {along(offset.x, period.x), along(offset.y, period.y), along(offset.z, period.z)};
    }

    /// Whether `position` is in the periodic box.
    [[nodiscard]] bool holds(Vec3 position) const {
        const auto within = [](double value, double low, double length) {
            return length == 0 || (value >= low && value < low + length);
        };
        return within(position.x, origin.x, period.x) && within(position.y, origin.y, period.y) &&
               within(position.z, origin.z, period.z);
    }

    /// The image of `position` in the periodic box. One that is inside keeps its bits.
    [[nodiscard]] Vec3 wrap(Vec3 position) const {
        if (holds(position)) return position;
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
