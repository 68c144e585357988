#pragma once

#include <vector>

#include "carom/engine/step/broad_phase/broad_phase.hpp"
#include "carom/engine/step/broad_phase/reach.hpp"
#include "carom/engine/step/events.hpp"
#include "carom/engine/step/islands/islands.hpp"

namespace carom::step {

/// Finds what new paths run into, and keeps those events in order of time.
class Predictor {
public:
    Predictor(World& world, ThreadPool& pool, const Clock& clock, Islands& islands,
              BroadPhase& broad_phase)
        : world_(world),
          pool_(pool),
          clock_(clock),
          islands_(islands),
          broad_phase_(broad_phase),
          found_(pool.size()) {}

    void clear() { queue_.clear(); }
    void schedule(const Event& event) { queue_.push(event); }

    /// For the bodies in hand, which have new paths.
    void predict_bodies();

    /// At the start of a step: for what driven things do to bodies that sleep.
    void predict_for_sleepers();

    /// For an island with a new interval.
    void predict_island(IslandIndex index);
    void predict_rows(IslandIndex index);

    /// Gives a body a new shell, and predicts for the pairs that this adds. Returns false if it
    /// would leave that one at once too.
    bool renew_shell(BodyIndex index);

    /// Of the next event that is not void, or infinity.
    [[nodiscard]] double next_time();
    [[nodiscard]] bool next_is_drop_at(double time) {
        return next_time() == time && queue_.next().type == Event::Type::drop;
    }
    Event pop() { return queue_.pop(); }

private:
    struct alignas(64) Found {
        std::vector<Event> events;
    };

    void predict_pairs(BodyIndex index, std::vector<Event>& events);
    void predict_if_near(PairIndex index, std::vector<Event>& events);
    void predict_pair(PairIndex index, std::vector<Event>& events);
    void predict_shell(BodyIndex index, std::vector<Event>& events) const;
    void predict_stop(BodyIndex index, std::vector<Event>& events) const;
    void schedule_found();
    [[nodiscard]] bool is_void(const Event& event) const;

    World& world_;
    ThreadPool& pool_;
    const Clock& clock_;
    Islands& islands_;
    BroadPhase& broad_phase_;
    EventQueue queue_;
    std::vector<Found> found_;    ///< by thread
    std::vector<Reach> reaches_;  ///< by body, of those in hand
};

}  // namespace carom::step
