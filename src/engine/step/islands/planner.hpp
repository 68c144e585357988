#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/islands/components.hpp"
#include "carom/engine/step/islands/heap_finder.hpp"

namespace carom::step {

/// Gives the bodies in hand their paths: it builds their islands, lets those sleep that are still,
/// and has the forces of the rest found.
class Planner {
public:
    struct Occasion {
        bool begins_step = false;
        bool awaits_rest = false;
    };

    Planner(World& world, ThreadPool& pool, const Clock& clock, Islands& islands, Ledger& ledger)
        : world_(world), pool_(pool), clock_(clock), islands_(islands), ledger_(ledger) {}

    void reset();

    /// Leaves in hand every body that has a new path.
    void plan(Occasion occasion);

    /// The islands that have new intervals. Some may have been dissolved again.
    [[nodiscard]] std::span<const IslandIndex> opened() const { return opened_; }

private:
    void mend_heaps();
    void find_still_bodies(Occasion occasion);
    [[nodiscard]] bool may_sleep(std::span<const BodyIndex> bodies) const;

    /// Makes an island of each component of `bodies` that has a pair, and lists them in `built_`.
    void build_islands(Island::Method method, std::span<const BodyIndex> bodies,
                       std::span<const NearPair> pairs);

    void find_lasting_pairs(BodyIndex index, std::vector<NearPair>& found);
    bool solve_directly();
    bool open_direct(Island& island, int thread);
    void log_new_contacts(const Island& island);
    [[nodiscard]] bool continues_along_wall(const Pair& pair) const;
    void solve_heaps();
    void carry_on_heaps();
    void release_lone_bodies();

    World& world_;
    ThreadPool& pool_;
    const Clock& clock_;
    Islands& islands_;
    Ledger& ledger_;
    HeapFinder heaps_{world_, pool_, clock_, islands_};
    Components components_;
    Collector<NearPair> collector_;

    std::vector<char> is_still_;  ///< by body; only of those in hand
    std::vector<BodyIndex> bodies_;
    std::vector<NearPair> lasting_;
    std::vector<IslandIndex> islands_by_root_;
    std::vector<IslandIndex> built_;
    std::vector<IslandIndex> opened_;
};

}  // namespace carom::step
