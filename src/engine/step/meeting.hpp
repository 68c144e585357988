#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/contacts/impacts.hpp"
#include "carom/engine/step/islands/islands.hpp"

namespace carom::step {

/// Decides what happens when two shapes outside heaps come to touch.
///
/// It takes in hand all that touches them, and judges every pair of that cluster alike. So it does
/// not matter which of several touches at one instant comes up first.
class Meeting {
public:
    Meeting(World& world, const Clock& clock, Islands& islands, Impacts& impacts)
        : world_(world), clock_(clock), islands_(islands), impacts_(impacts) {}

    /// `normal` is that with which the pair's touch was predicted. Returns the rows of the impact,
    /// if there is one, valid until the next call.
    std::span<Collision> resolve(PairIndex first, Vec3 normal, Account& account);

    /// A new step begins, in which no pair has had an impact.
    void forget_hits();
    void reset() { hit_.clear(); }

private:
    void gather(PairIndex first);
    void judge(PairIndex index, bool is_first);
    void count_hit(PairIndex index);

    World& world_;
    const Clock& clock_;
    Islands& islands_;
    Impacts& impacts_;

    bool is_impact_ = false;
    std::vector<Touching> touching_;
    std::vector<PairIndex> slow_;  ///< closing, but too slowly for an impact
    std::vector<PairIndex> hit_;   ///< in this step
};

}  // namespace carom::step
