#pragma once

#include <array>
#include <vector>

#include "carom/engine/step/narrow_phase/outline.hpp"

namespace carom::step {

/// Something for each point of a contact. Those of a convex pair are held in place, so that only a
/// concave one, which may have more, allocates.
template <class Item>
class PointArray {
public:
    /// Items that were there are not kept.
    void make_room(std::size_t count) { many_.resize(count > points_per_face ? count : 0); }

    [[nodiscard]] Item* data() { return many_.empty() ? few_.data() : many_.data(); }
    [[nodiscard]] const Item* data() const { return many_.empty() ? few_.data() : many_.data(); }
    [[nodiscard]] Item& operator[](std::size_t place) { return data()[place]; }
    [[nodiscard]] const Item& operator[](std::size_t place) const { return data()[place]; }

private:
    std::vector<Item> many_;
    std::array<Item, points_per_face> few_{};
};

}  // namespace carom::step
