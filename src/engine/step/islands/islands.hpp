#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "carom/engine/step/clock.hpp"
#include "carom/engine/step/islands/island.hpp"
#include "carom/engine/step/islands/sleep.hpp"
#include "carom/engine/step/ledger.hpp"

namespace carom::step {

/// What has happened at this instant that observers have yet to hear.
struct News {
    std::vector<Collision> rows;
    std::vector<std::size_t> impact_ends;   ///< in `rows`
    std::vector<BodyIndex> changed_motion;  ///< by waking or falling asleep

    void clear() {
        rows.clear();
        impact_ends.clear();
        changed_motion.clear();
    }

    void end_impact() {
        if (rows.size() > (impact_ends.empty() ? 0 : impact_ends.back()))
            impact_ends.push_back(rows.size());
    }
};

/// Keeps the islands, and knows where each body is: on its way, asleep, or *in hand*.
///
/// A body in hand is settled, awake, in no island, and waits for the Planner to give it a new path.
/// Taking one in hand ends its island's interval, and takes the whole island.
class Islands {
public:
    Islands(World& world, ThreadPool& pool, const Clock& clock, Ledger& ledger)
        : world_(world), pool_(pool), clock_(clock), ledger_(ledger) {}

    /// Every body that is awake is then in hand.
    void reset();

    void take(BodyIndex index);
    [[nodiscard]] std::span<const BodyIndex> in_hand() const { return in_hand_; }
    [[nodiscard]] bool is_in_hand(BodyIndex index) const { return is_in_hand_[index] != 0; }

    /// Lists bodies that have been given paths without being taken.
    void add_to_hand(std::span<const BodyIndex> bodies);

    /// The bodies in hand have their paths.
    void empty_hand();

    /// Settles every body, and takes in hand all but those of heaps that can carry on as they are
    /// packed. The paths then start at 0, for the next step.
    void end_step(bool may_carry_on);

    /// A new island, to which `join` adds bodies in hand.
    IslandIndex create(Island::Method method, std::uint32_t body_count);
    void join(IslandIndex island, BodyIndex body);

    void put_to_sleep(Island& island);
    void put_to_sleep(BodyIndex index);

    /// A body in hand has left the scene, or come back to it.
    void count_out() { --awake_count_; }
    void count_in(BodyIndex index);

    [[nodiscard]] bool is_all_asleep() const { return awake_count_ == 0; }

    /// As of the end of the last step, in ascending order.
    [[nodiscard]] std::span<const BodyIndex> awake() const { return awake_; }

    [[nodiscard]] Island& operator[](IslandIndex index) { return islands_[index]; }
    [[nodiscard]] IslandIndex size() const { return islands_.size(); }
    [[nodiscard]] Rattle& rattle(int thread) { return *rattles_[thread]; }

    /// Makes news of a heap's rows of the log, up to a time.
    void report_rows(Heap& heap, double until);

    // Looking, which changes nothing.
    [[nodiscard]] State state_of(const Body& body) const;
    void show_open_accounts() const;
    [[nodiscard]] std::vector<ContactForce> contact_forces() const;

    Sleep sleep;
    News news;

private:
    void hold(BodyIndex index);
    void close_direct(Island& island, int thread);
    void close_heap(Island& island);
    void release_heap(Island& island);
    void dissolve(IslandIndex index);

    /// Calls `visit(fixed, impulse)` for what an island's steady forces have given since its start.
    template <class Visit>
    void for_each_steady_load(const Island& island, const Visit& visit) const;

    World& world_;
    ThreadPool& pool_;
    const Clock& clock_;
    Ledger& ledger_;

    std::vector<Island> islands_;

    /// An island keeps its memory for the next of about its size. Else each would in turn be the
    /// largest, and keep as much.
    std::array<std::vector<IslandIndex>, 33> unused_;

    std::vector<std::unique_ptr<Rattle>> rattles_;  ///< one for each thread
    int dimensions_ = 0;                            ///< that they were made for

    std::vector<BodyIndex> in_hand_;
    std::vector<char> is_in_hand_;
    std::vector<BodyIndex> awake_;  ///< and some that no longer are
    std::vector<char> is_listed_;
    std::size_t awake_count_ = 0;
};

}  // namespace carom::step
