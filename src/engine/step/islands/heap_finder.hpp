#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/broad_phase/reach.hpp"
#include "carom/engine/step/islands/islands.hpp"
#include "carom/math/collector.hpp"

namespace carom::step {

/// Finds what belongs to heaps. A heap predicts no impacts of its own, so it takes in whatever may
/// touch it within the step, and in turn whatever may touch that.
class HeapFinder {
public:
    HeapFinder(World& world, ThreadPool& pool, const Clock& clock, Islands& islands)
        : world_(world), pool_(pool), clock_(clock), islands_(islands) {}

    void reset();

    /// At the start of a step, takes in hand each heap that would carry on though a body in hand
    /// may touch it.
    void take_heaps_near_hand();

    /// Grows outward, layer by layer, from the bodies in hand that are marked `in_heap`.
    void grow();

    /// All that has been found since `clear`.
    [[nodiscard]] std::span<const BodyIndex> bodies() const { return bodies_; }
    [[nodiscard]] std::span<const NearPair> near_pairs() const { return near_; }
    void clear();

private:
    void add(BodyIndex index);
    void find_near(BodyIndex index, std::vector<NearPair>& found) const;

    World& world_;
    ThreadPool& pool_;
    const Clock& clock_;
    Islands& islands_;

    std::uint32_t layer_ = 0;
    std::vector<std::uint32_t> layers_;  ///< by body; 0 for one that has not been found
    std::vector<Reach> reaches_;         ///< by body
    std::vector<BodyIndex> bodies_;
    std::vector<NearPair> near_;
    std::vector<NearPair> found_;
    Collector<NearPair> collector_;
};

}  // namespace carom::step
