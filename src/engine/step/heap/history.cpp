#include "carom/engine/step/heap/history.hpp"

namespace carom::step {

void History::begin(const TwistArray& velocities, std::size_t slots, int substeps, double substep,
                    Vec3 fall) {
    slots_ = slots;
    substeps_ = substeps;
    substep_ = substep;
    fall_ = fall;
    velocities_.grow_to((substeps + 1) * slots_);
    std::copy(velocities.data(), velocities.data(slots), velocities_.data());
    jumps_.clear();
    last_jumps_.assign(slots_, -1);
}

void History::add_jump(std::uint32_t slot, int substep, const Twist& velocity) {
    jumps_.push_back({substep, last_jumps_[slot], velocity});
    last_jumps_[slot] = static_cast<int>(jumps_.size()) - 1;
}

History::Instant History::instant_at(double elapsed) const {
    constexpr double rounding = 1e-9;  // of a time, in substeps
    const double passed = elapsed / substep_;
    const int substep = std::clamp(static_cast<int>(passed + rounding), 0, substeps_ - 1);
    return {substep, passed + rounding >= substeps_ ? 1 : std::max(0.0, passed - substep)};
}

History::Moment History::moment_of(std::uint32_t slot, Instant instant) const {
    Moment moment;
    int jump = last_jumps_[slot];
    for (int substep = instant.substep; substep >= 0; --substep) {
        while (jump >= 0 && jumps_[jump].substep > substep) jump = jumps_[jump].earlier;
        const bool jumps = jump >= 0 && jumps_[jump].substep == substep;
        const Twist start = jumps ? jumps_[jump].velocity : velocities_[substep * slots_ + slot];
        const double share = substep == instant.substep ? instant.share : 1;
        const Twist end = start + share * (velocities_[(substep + 1) * slots_ + slot] - start);
        if (substep == instant.substep) moment.velocity = end;
        Twist drift = end;
        if (is_free_fall(end.linear - start.linear - share * fall_, share * fall_))
            drift.linear = 0.5 * (start.linear + end.linear);
        moment.move = moment.move + share * substep_ * drift;
    }
    return moment;
}

}  // namespace carom::step
