#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/world.hpp"
#include "carom/math/collector.hpp"
#include "carom/math/thread_pool.hpp"

namespace carom::step {

/// Shapes count as near within this share of their size, besides what they may move in a stride.
inline constexpr double near_gap = 0.03;

// Enough bodies and pairs to a task that sharing them among threads pays.
inline constexpr std::size_t bodies_per_task = 256;
inline constexpr std::size_t pairs_per_task = 256;

struct NearPair {
    PairIndex pair;
    BodyIndex a;
    BodyIndex b;
    bool lasting;
    bool needs_repair;  ///< a pile has left it overlapping
    double margin;      ///< the widest gap that may close in this stride
};

/// Sweeps over all pairs at the start of a stride. Most are dismissed by `Pair::least_gap`, which
/// reads one small record of each body.
class Survey {
public:
    Survey(World& world, ThreadPool& pool) : world_(world), pool_(pool) {}

    /// Lists the pairs that may touch within `span`, in order, and outside piles decides which are
    /// in lasting contact. Pairs with no body awake are left as they are.
    std::span<const NearPair> find_near(double span);

    /// Once every body has its path: calls `suspect(pair, thread)` for each pair that no pile has
    /// in hand and that is not sure to stay apart.
    template <class Suspect>
    void find_suspects(double span, const Suspect& suspect) {
        glance_at_paths(span);
        pool_.for_each(world_.pairs.size(), pairs_per_task, [&](std::size_t index, int thread) {
            const Pair& pair = world_.pairs[index];
            if (!pair.in_use || pair.piled) return;
            const Glance& a = glances_[pair.a];
            const Glance& b = glances_[pair.b];
            if (!a.is_awake() && !b.is_awake()) return;
            const double reach = std::max(0.0, pair.narrowing(b.move - a.move)) + a.slack + b.slack;
            if (pair.lasting ||
                pair.least_gap(b.position - a.position, a.swing + b.swing) <= reach) {
                suspect(static_cast<PairIndex>(index), thread);
            }
        });
    }

private:
    struct alignas(64) Glance {
        Vec3 position;
        Vec3 move;  ///< in a straight line, over the stride
        double swing = 0;
        double slack = 0;  ///< how far its surface may stray from that line; positive if awake

        [[nodiscard]] bool is_awake() const { return slack > 0; }
    };

    template <class Look>
    void glance(const Look& look);
    void glance_at_paths(double span);
    void inspect(PairIndex index, std::vector<NearPair>& near);

    World& world_;
    ThreadPool& pool_;
    std::vector<Glance> glances_;
    Collector<NearPair> collector_;
    std::vector<NearPair> near_;
};

/// Gives a pair in a pile its contact points, unless it is farther apart than `margin`. Old points
/// serve while the shapes have moved little.
void measure_in_pile(const World& world, Pair& pair, double margin);

/// Begins a lasting contact.
void make_lasting(const World& world, Pair& pair);

/// Ends one.
void release(Pair& pair);

}  // namespace carom::step
