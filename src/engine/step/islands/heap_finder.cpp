#include "carom/engine/step/islands/heap_finder.hpp"

#include "carom/engine/step/islands/workload.hpp"

namespace carom::step {

void HeapFinder::reset() {
    clear();
    layers_.assign(world_.bodies.size(), 0);
}

void HeapFinder::clear() {
    for (const BodyIndex index : bodies_) layers_[index] = 0;
    bodies_.clear();
    near_.clear();
    layer_ = 0;
}

void HeapFinder::take_heaps_near_hand() {
    for (std::size_t place = 0, count = islands_.in_hand().size(); place < count; ++place) {
        const BodyIndex index = islands_.in_hand()[place];
        const Body& body = world_.bodies[index];
        for (const Edge edge : body.edges) {
            const Body& other = world_.bodies[edge.other];
            if (!other.in_heap || !other.is_awake() || other.island == no_island) continue;
            const auto reach_of = [&](const Body& one) {
                return Reach::in_heap(one, clock_.now, clock_.end, world_.gravity);
            };
            if (margin_in_heap(world_, world_.pairs[edge.pair], index, reach_of(body),
                               reach_of(other), clock_.now, clock_.end))
                islands_.take(edge.other);
        }
    }
}

void HeapFinder::grow() {
    std::size_t looked_at = 0;
    std::size_t first = bodies_.size();
    ++layer_;
    while (true) {
        // Taking a body in hand may bring a whole heap with it.
        for (; looked_at < islands_.in_hand().size(); ++looked_at) {
            const BodyIndex index = islands_.in_hand()[looked_at];
            if (world_.bodies[index].in_heap && world_.bodies[index].is_awake()) add(index);
        }
        const std::size_t count = bodies_.size() - first;
        if (count == 0) return;

        reaches_.resize(world_.body_count);
        pool_.for_each(count, tuning::bodies_per_task, [&](std::size_t place, int) {
            Body& body = world_.bodies[bodies_[first + place]];
            world_.let_fly(body);
            reaches_[bodies_[first + place]] =
                Reach::in_heap(body, clock_.now, clock_.end, world_.gravity);
        });
        collector_.collect(pool_, count, tuning::bodies_per_task, found_,
                           [&](std::size_t place, std::vector<NearPair>& found) {
                               world_.prefetch_pairs(bodies_, first + place);
                               find_near(bodies_[first + place], found);
                           });
        near_.insert(near_.end(), found_.begin(), found_.end());
        first += count;
        ++layer_;
        for (const NearPair& pair : found_) {
            add(pair.a);
            if (pair.b < world_.body_count) add(pair.b);
        }
    }
}

void HeapFinder::add(BodyIndex index) {
    if (layers_[index] != 0 || !world_.bodies[index].moves()) return;
    const std::size_t held = islands_.in_hand().size();
    const bool was_in_heap = world_.bodies[index].in_heap;
    islands_.take(index);
    if (!was_in_heap) workload::make_heap(world_, islands_.in_hand().subspan(held));
    world_.bodies[index].in_heap = true;
    layers_[index] = layer_;
    bodies_.push_back(index);
}

/// A pair belongs to the body that was found first, and within a layer to the earlier one.
void HeapFinder::find_near(BodyIndex index, std::vector<NearPair>& found) const {
    const Reach& own = reaches_[index];
    for (const Edge edge : world_.bodies[index].edges) {
        const std::uint32_t layer = layers_[edge.other];
        if (layer != 0 && (layer < layer_ || edge.other < index)) continue;
        const Pair& pair = world_.pairs[edge.pair];
        const Reach other = layer != 0 ? reaches_[edge.other]
                                       : Reach::in_heap(world_.bodies[edge.other], clock_.now,
                                                        clock_.end, world_.gravity);
        if (const auto margin =
                margin_in_heap(world_, pair, index, own, other, clock_.now, clock_.end))
            found.push_back({edge.pair, pair.a, pair.b, *margin});
    }
}

}  // namespace carom::step
