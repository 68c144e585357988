#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/survey.hpp"

namespace carom::step {

/// Groups the bodies that are awake into crowds: those linked by near pairs.
///
/// A crowd with many lasting contacts is a *pile*. Following each impact through it, and solving
/// its contacts again after each, would cost far more than it tells, so piles have a solver of
/// their own.
class Crowds {
public:
    void sort(const World& world, std::span<const NearPair> near);

    /// The same for all bodies of a crowd, and one of them.
    [[nodiscard]] BodyIndex crowd_of(BodyIndex body) const { return parents_[body]; }

    [[nodiscard]] bool is_in_pile(BodyIndex body) const { return piles_[parents_[body]] != 0; }

private:
    BodyIndex root_of(BodyIndex body);

    std::vector<BodyIndex> parents_;
    std::vector<std::uint32_t> contacts_;
    std::vector<char> awake_;
    std::vector<char> piles_;
};

}  // namespace carom::step
