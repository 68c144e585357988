#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/world/world.hpp"

namespace carom::step {

/// Cuts a heap across its longest side into slabs of equally many bodies, so that threads can work
/// on it without meeting. The cuts depend on the bodies alone, never on the number of threads.
class Slabs {
public:
    void cut(const World& world, std::span<const BodyIndex> bodies);

    /// 1, or a multiple of four.
    [[nodiscard]] std::uint32_t count() const { return count_; }

    /// Of the body at this place in the list that was cut.
    [[nodiscard]] std::uint32_t slab_of(std::size_t place) const { return slabs_[place]; }

private:
    std::uint32_t count_ = 1;
    std::vector<std::uint32_t> slabs_;
    std::vector<Vec3> places_;
    std::vector<std::uint32_t> bins_;
};

}  // namespace carom::step
