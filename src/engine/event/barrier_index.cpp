#include "carom/engine/event/barrier_index.hpp"

namespace carom::event {

void BarrierIndex::reset(std::span<const Barrier> barriers) {
    for (int axis = 0; axis < 2; ++axis) {
        double low = infinity;
        double high = -infinity;
        for (const Barrier& barrier : barriers) {
            if (std::isinf(barrier.box.min[axis])) continue;
            low = std::min(low, barrier.box.min[axis]);
            high = std::max(high, barrier.box.max[axis]);
        }
        low_[axis] = low < high ? low : 0;
        slabs_per_unit_[axis] = low < high ? slab_count / (high - low) : 1;

        auto& begun = begun_[axis];
        auto& unended = unended_[axis];
        begun = unended = {};
        for (std::size_t index = 0; index < barriers.size(); ++index) {
            begun[slab(barriers[index].box.min[axis], axis)].add(index);
            unended[slab(barriers[index].box.max[axis], axis)].add(index);
        }
        for (std::size_t i = 1; i < slab_count; ++i) {
            begun[i] = begun[i] | begun[i - 1];
            unended[slab_count - 1 - i] = unended[slab_count - 1 - i] | unended[slab_count - i];
        }
    }
}

}  // namespace carom::event
