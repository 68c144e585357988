#pragma once

#include <algorithm>
#include <array>

#include "carom/math/constants.hpp"
#include "carom/math/packed_vector.hpp"
#include "carom/model/material.hpp"

// Coulomb friction at one contact of a squeeze, over one step.
namespace carom {

/// The exponential of fitted friction would cost more than the rest of a step, so it is read from a
/// table, which is right to 4e-5. It is level long before the table ends, at 16 m/s.
class FrictionTable {
public:
    FrictionTable() {
        for (int i = 0; i < spans + 2; ++i) values_[i] = Friction{.fitted = true}.at(span * i);
    }

    [[nodiscard]] double at(const Friction& friction, double slip) const {
        if (!friction.fitted) return friction.coefficient;
        const double place = std::min(double{spans}, slip / span);
        const auto below = static_cast<int>(place);
        return values_[below] + (place - below) * (values_[below + 1] - values_[below]);
    }

private:
    static constexpr int spans = 1024;
    static constexpr double span = 1.0 / 64;
    std::array<double, spans + 2> values_{};
};

[[gnu::always_inline]] inline PackedVec3 limited(const PackedVec3& v, double most) {
    const double size_squared = length_squared(v);
    return size_squared > square(most) ? most / std::sqrt(size_squared) * v : v;
}

/// The friction of one contact over one step, found by correcting a guess. It sticks if that takes
/// no more than the limit. Otherwise it slides against the mean slip, by the implicit midpoint
/// rule. Where the slip is least within the step, friction swings round there, and each side of
/// that instant is taken by itself.
struct StepFriction {
    PackedVec3 start_slip;
    PackedVec3 end_slip;    ///< should the impulse be as guessed
    PackedVec3 impulse;     ///< on the second ball
    PackedVec3 at_end;      ///< the impulse, had the force of the step's end acted throughout
    PackedVec3 before;      ///< the impulse up to the swing
    PackedVec3 correction;  ///< the last that `impulse` had
    double pressing = 0;    ///< the normal impulse
    double mean_speed = 0;  ///< of the slip
    double limit = 0;
    double mobility = 0;  ///< the change of slip for a unit impulse
    double swing = 0;     ///< its time, as a share of the step; 0 if there is none

    [[gnu::always_inline]] void guess(const PackedVec3& even_impulse) {
        impulse = at_end = even_impulse;
        swing = 0;
    }

    /// Whether a change of the slip could change the force by much. It cannot if friction would
    /// need more than three steps to stop the slip.
    [[nodiscard, gnu::always_inline]] bool grips() const {
        return dot(start_slip, end_slip) <= square(3 * mobility * limit);
    }

    /// All that one needs that does not grip.
    [[gnu::always_inline]] void slide() {
        guess(limit / (2 * mean_speed) * (start_slip + end_slip));
    }

    /// To stick, it takes on only a `share` of the slip that is left, and leaves the rest to its
    /// neighbours.
    [[gnu::always_inline]] void correct(double share) {
        const double stopping = share / mobility;
        const PackedVec3 change = end_slip - start_slip;
        const double falling = -dot(start_slip, change);
        if (swing > 0) {
            at_end = limited(at_end + stopping / (1 - swing) * end_slip, limit);
        } else if (falling > 0 && falling < length_squared(change)) {
            swing = falling / length_squared(change);
            const PackedVec3 least = start_slip + swing * change;
            before = limited(swing * at_end + stopping * (start_slip + least), swing * limit);
            at_end = limited(at_end + stopping / (1 - swing) * (least + end_slip), limit);
        } else {
            at_end += stopping * end_slip;
            if (length_squared(at_end) > square(limit))
                at_end = limited(at_end + stopping * start_slip, limit);
        }
        const PackedVec3 whole = swing > 0 ? before + (1 - swing) * at_end : at_end;
        correction = whole - impulse;
        impulse = whole;
    }
};

}  // namespace carom
