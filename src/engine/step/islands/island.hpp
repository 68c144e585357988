#pragma once

#include <memory>
#include <vector>

#include "carom/engine/step/direct/rattle.hpp"
#include "carom/engine/step/heap/heap.hpp"

namespace carom::step {

/// Bodies whose contact forces are found together. A fixed thing links none.
///
/// An island has its own intervals, tolerances and order of work, so it changes no bit of another.
struct Island {
    enum class Method : std::uint8_t {
        unused,
        direct,  ///< linked by lasting contacts, and solved to convergence
        heap,    ///< linked by near pairs, and moved in substeps
        asleep,
    };

    Method method = Method::unused;
    int size_class = 0;       ///< the bits in its number of bodies
    std::uint32_t stamp = 0;  ///< changes with each interval, which voids its events
    std::vector<BodyIndex> bodies;
    std::vector<PairIndex> pairs;
    Interval interval;  ///< of a heap, only the times are kept; of a sleeper, when it fell asleep
    Account account;

    Elimination order;           ///< direct
    bool has_failed = false;     ///< direct: a solve did not converge
    std::unique_ptr<Heap> heap;  ///< heap
    std::vector<NearPair> near;  ///< heap: its pairs again, with their margins
    double age = 0;              ///< heap: how long it has run since it was packed
    bool must_repack = false;    ///< heap: something has met it, or it has not been quiet

    [[nodiscard]] Rattle::Group group() { return {bodies, pairs, order, interval, account}; }
};

}  // namespace carom::step
