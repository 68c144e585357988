#pragma once

#include <deque>
#include <optional>
#include <tuple>
#include <vector>

#include "carom/engine/event/collision_queue.hpp"
#include "carom/engine/event/contact_loads.hpp"
#include "carom/engine/event/predictor.hpp"
#include "carom/engine/event/squeeze_surroundings.hpp"

namespace carom::event {

/// Carries out the contacts of balls of real stiffness, which take time.
///
/// Two such balls that meet leave their paths and form a group, which is integrated step by step
/// until nothing in it touches. The end of each step is an event of the group's first ball, so
/// steps and all other events take place in order of time.
///
/// No ball predicts a collision with a member. Instead a group scans its surroundings, admits what
/// is near, and scans again before anything else could have reached it. A ball that changes course
/// nearby brings that scan forward. squeeze_scan.cpp has this part.
class Squeezes {
public:
    Squeezes(World& world, Predictor& predictor, Calendar& calendar, ContactLoads& loads,
             CollisionQueue& log, Tally& tally)
        : world_(world),
          predictor_(predictor),
          calendar_(calendar),
          loads_(loads),
          log_(log),
          tally_(tally) {}

    void reset(bool logging);

    [[nodiscard]] bool any() const { return !active_.empty(); }

    /// Makes groups of the balls that overlap now, with that overlap as their squeeze.
    void begin_with_overlaps();

    /// The ball has met another, which is not a member.
    void begin(BodyIndex ball);

    /// The event of a group's first ball. It goes on stepping, and moves the world's time along,
    /// while no other event comes first and the scenario's time `until` is not passed.
    void advance(BodyIndex ball, double until);

    /// A ball that a lasting contact has pushed into a pocket, and that pocket's event. It has left
    /// its group, and the caller must carry the event out.
    std::optional<std::pair<BodyIndex, Event>> take_pocketed();

    /// Takes note of the balls that have been set on new paths near members.
    void notice_new_paths();

    /// After the calendar has been emptied.
    void schedule_all();

    /// The solver's time is about to start again from 0.
    void begin_epoch();

    /// An action on a member. If it stays in place it takes the new velocity and spin, and the
    /// result is true; otherwise it leaves its group. `schedule_all` must follow.
    bool set_member(BodyIndex ball, const BodyState& state);

    /// Logs the spells that are still going on.
    void finish();

    /// No row that has yet to be logged is earlier than this time of the scenario.
    [[nodiscard]] double earliest_unlogged() const;

    // These tell of the present instant, which may be within a step, and change nothing.
    [[nodiscard]] const Squeeze::Ball& member(BodyIndex ball) const;
    [[nodiscard]] double elastic_energy() const;
    [[nodiscard]] double lost() const;
    void add_forces(std::vector<ContactForce>& forces) const;

private:
    struct Group {
        Squeeze squeeze;
        std::uint32_t index = 0;
        std::uint64_t impact = 0;
        std::uint64_t steps = 0;
        std::uint64_t steps_at_scan = 0;
        std::uint64_t steps_when_lively = 0;  ///< at the last scan that found it more than crawling
        double best_step = 0;
        double last_step = 0;
        double step_end = 0;
        double scan_due = 0;
        double speed_limit = 0;  ///< all its energy would make no member faster

        mutable Squeeze preview;  ///< the squeeze at `preview_time`, for those who look
        mutable std::optional<double> preview_time;
    };

    /// A pair of a scan: the lower ball, whether the other is an obstacle, and the other.
    using PairKey = std::tuple<BodyIndex, bool, std::uint64_t>;

    /// What a scan has seen and not admitted.
    struct Clearance {
        double gap = infinity;
        double speed = 0;
    };

    [[nodiscard]] Group& group_of(BodyIndex ball) { return groups_[world_.squeezed[ball].group]; }
    [[nodiscard]] const Squeeze& preview(const Group& group) const;

    Group& open_group();
    void close_group(Group& group);
    void admit(Group& group, BodyIndex ball);
    void step_to_now(Group& group);
    void log_spells(Group& group);
    void plan_step(Group& group);
    void schedule(const Group& group);
    void dissolve(Group& group, bool halt);
    void release(const Squeeze::Ball& ball, bool halt);
    void predict_released();
    [[nodiscard]] bool has_stalled(Group& group) const;

    // In squeeze_scan.cpp.
    void scan(Group& group);
    double keep_up(Squeeze::Ball& ball);
    void scan_balls(Group& group, std::uint32_t place, Clearance& clearance);
    void scan_barriers(Group& group, std::uint32_t place, Clearance& clearance);
    void list_known_pairs(const Squeeze& squeeze);
    void merge(Group& group, Group& other);
    void remove_springs_of(Group& group, std::uint32_t place);
    void release_idle_members(Group& group);
    [[nodiscard]] double time_to_close(double gap, double speed) const;

    World& world_;
    Predictor& predictor_;
    Calendar& calendar_;
    ContactLoads& loads_;
    CollisionQueue& log_;
    Tally& tally_;
    WorldSurroundings around_{world_};

    bool logging_ = false;
    bool preloading_ = false;
    double gravity_ = 0;
    double lost_ = 0;  ///< in groups that have ended
    std::deque<Group> groups_;
    std::vector<std::uint32_t> active_;
    std::vector<std::uint32_t> spare_;
    std::vector<BodyIndex> released_;
    std::vector<std::pair<BodyIndex, Event>> pocketed_;
    std::vector<PairKey> known_pairs_;
    std::vector<std::uint32_t> new_places_;
};

}  // namespace carom::event
