#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/heap/heap_state.hpp"

namespace carom::step {

/// Room for contact points, which lie side by side and stay where they are until it is cleared.
class alignas(cache_line) PointStore {
public:
    void clear() { pages_used_ = taken_ = 0; }

    /// Room for as many points as a manifold can have. `keep` says how much of it was used.
    [[nodiscard]] HeapPoint* room() {
        if (pages_used_ == 0 || taken_ + Manifold::most_points > page_size) {
            if (pages_used_++ == pages_.size()) pages_.emplace_back(page_size);
            taken_ = 0;
        }
        return &pages_[pages_used_ - 1][taken_];
    }

    std::span<HeapPoint> keep(std::size_t count) {
        taken_ += count;
        return {&pages_[pages_used_ - 1][taken_ - count], count};
    }

private:
    static constexpr std::size_t page_size = 4 * Manifold::most_points;

    std::vector<LargeArray<HeapPoint>> pages_;
    std::size_t pages_used_ = 0;
    std::size_t taken_ = 0;  ///< of the last page in use
};

}  // namespace carom::step
