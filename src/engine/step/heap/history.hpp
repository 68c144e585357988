#pragma once

#include <vector>

#include "carom/engine/step/heap/twist_array.hpp"
#include "carom/engine/step/tuning.hpp"

namespace carom::step {

/// In a substep a body moves by its last velocity, which is what the contacts were solved for. In
/// free fall it moves by the mean, which is exact. `fall` is what gravity adds to the velocity, and
/// `pushed` what all else does.
[[nodiscard]] inline bool is_free_fall(Vec3 pushed, Vec3 fall) {
    return length_squared(pushed) < square(tuning::free_fall_error) * length_squared(fall);
}

/// The velocities of a heap after each substep of an interval, from which any instant can be read.
class History {
public:
    struct Moment {
        Twist move;  ///< since the interval began
        Twist velocity;
    };

    /// A time as a substep and the share of it that has passed.
    struct Instant {
        int substep = 0;
        double share = 0;
    };

    explicit History(int dimensions) : velocities_(dimensions) {}

    /// For the first `slots` of `velocities`.
    void begin(const TwistArray& velocities, std::size_t slots, int substeps, double substep,
               Vec3 fall);

    [[nodiscard]] Twist first_velocity(std::uint32_t slot) const { return velocities_[slot]; }

    /// To be filled in, by slot.
    [[nodiscard]] double* velocities_after(int substep) {
        return velocities_.data((substep + 1) * slots_);
    }

    /// An impact has changed a velocity at the start of a substep.
    void add_jump(std::uint32_t slot, int substep, const Twist& velocity);

    /// `elapsed` counts from the start of the interval. An impact at that very time has happened.
    [[nodiscard]] Instant instant_at(double elapsed) const;

    [[nodiscard]] Moment moment_of(std::uint32_t slot, Instant instant) const;

private:
    struct Jump {
        int substep;
        int earlier;  ///< the same slot's jump before it, or -1
        Twist velocity;
    };

    std::size_t slots_ = 0;
    int substeps_ = 0;
    double substep_ = 0;
    Vec3 fall_;
    TwistArray velocities_;
    std::vector<Jump> jumps_;
    std::vector<int> last_jumps_;  ///< by slot
};

}  // namespace carom::step
