#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "carom/engine/event/barrier.hpp"

namespace carom::event {

/// Picks, in a few operations, the barriers of a small scene whose boxes may meet a box.
///
/// Along x and y the scene is cut into slabs, and each slab has two sets of barriers, a bit each:
/// those that begin no later than it, and those that end no earlier. The answer is the intersection
/// of four such sets.
class BarrierIndex {
public:
    static constexpr std::size_t capacity = 128;

    class Set {
    public:
        void add(std::size_t barrier) { words_[barrier / 64] |= std::uint64_t{1} << barrier % 64; }
        Set operator&(const Set& other) const {
            return {words_[0] & other.words_[0], words_[1] & other.words_[1]};
        }
        Set operator|(const Set& other) const {
            return {words_[0] | other.words_[0], words_[1] | other.words_[1]};
        }
        [[nodiscard]] bool empty() const { return (words_[0] | words_[1]) == 0; }

        std::uint32_t take_first() {
            const std::uint32_t word = words_[0] == 0 ? 1 : 0;
            const auto bit = static_cast<std::uint32_t>(std::countr_zero(words_[word]));
            words_[word] &= words_[word] - 1;
            return 64 * word + bit;
        }

        Set() = default;

    private:
        Set(std::uint64_t low, std::uint64_t high) : words_{low, high} {}

        std::array<std::uint64_t, 2> words_{};
    };

    void reset(std::span<const Barrier> barriers);

    [[nodiscard]] Set near(const BoundingBox& box) const {
        return begun_[0][slab(box.max.x, 0)] & unended_[0][slab(box.min.x, 0)] &
               begun_[1][slab(box.max.y, 1)] & unended_[1][slab(box.min.y, 1)];
    }

private:
    static constexpr int slab_count = 64;

    [[nodiscard]] std::size_t slab(double coordinate, int axis) const {
        const double place = (coordinate - low_[axis]) * slabs_per_unit_[axis];
        return static_cast<std::size_t>(
            static_cast<int>(std::min(std::max(0.0, place), slab_count - 1.0)));
    }

    std::array<double, 2> low_{};
    std::array<double, 2> slabs_per_unit_{};
    std::array<std::array<Set, slab_count>, 2> begun_{};
    std::array<std::array<Set, slab_count>, 2> unended_{};
};

}  // namespace carom::event
