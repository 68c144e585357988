#pragma once

#include <optional>
#include <span>

#include "carom/engine/frame_clock.hpp"
#include "carom/engine/solver.hpp"
#include "carom/engine/step/broad_phase/broad_phase.hpp"
#include "carom/engine/step/clock.hpp"
#include "carom/engine/step/contacts/impacts.hpp"
#include "carom/engine/step/islands/brake.hpp"
#include "carom/engine/step/ledger.hpp"

namespace carom::step {

/// What the two modes of the step solver share: the clock, the world and the log.
///
/// Throughout a step every body has a path, so a snapshot at any time is read off the paths and
/// looking changes nothing. The next step is begun as soon as one ends, so that a snapshot shows
/// the state after whatever happens at that instant.
class Stepper : public Solver {
public:
    void reset(const Scene& scene, Observer* observer) override;
    Stop advance_to(double time, bool stop_at_rest) final;
    void set_body(BodyIndex index, const BodyState& state) final;
    void book_work(double work) final { ledger_.add_work(work); }

    [[nodiscard]] const Scene& scene() const final { return *world_.scene; }
    [[nodiscard]] double time() const final { return time_; }
    [[nodiscard]] BodyState body(BodyIndex index) const final;
    [[nodiscard]] const Tally& tally() const final { return ledger_.tally; }
    [[nodiscard]] Vec3 impulse_on_wall(WallIndex wall) const final {
        return ledger_.impulse_on_wall(wall);
    }
    [[nodiscard]] Vec3 impulse_on_static_body(BodyIndex body) const final {
        return ledger_.impulse_on_static_body(body);
    }

protected:
    /// Gives every body a path for the step.
    virtual void begin_step() = 0;

    /// The time of the next event in this step, or infinity.
    [[nodiscard]] virtual double next_event_time() { return infinity; }
    virtual void handle_event() {}

    /// Settles every body at the present instant, which becomes the time 0 of its path.
    virtual void end_step() = 0;

    [[nodiscard]] virtual bool is_at_rest() const = 0;

    /// Between steps.
    [[nodiscard]] virtual std::span<const BodyIndex> awake_bodies() const = 0;

    /// Settles and wakes a body that is about to be given a new state, and whatever leans on it.
    virtual void disturb(BodyIndex index) = 0;

    /// The body has its new state. It may have come out of a pocket.
    virtual void on_placed(BodyIndex /*index*/, bool /*was_pocketed*/) {}

    /// A body that was awake has gone into a pocket.
    virtual void on_pocketed() {}

    /// Gives paths to the bodies that have been disturbed within a step.
    virtual void resume() {}

    [[nodiscard]] virtual State state_of(const Body& body) const;

    /// Adds to the ledger's figures what is not yet booked at this instant.
    virtual void show_open_accounts() const {}

    /// Counts and numbers the rows of one impact at the present time, and shows them.
    void publish(std::span<Collision> rows);

    void announce_motion_change(BodyIndex index);

    /// Takes a settled body out of the scene, through this pocket among the fixed bodies.
    void drop_in_pocket(BodyIndex index, BodyIndex pocket, Vec3 shift);

    [[nodiscard]] bool has_enough_collisions() const;

    World world_;
    BroadPhase broad_phase_{world_};
    Impacts impacts_;
    Ledger ledger_{world_};
    Account account_;  ///< of the impact in hand
    Clock clock_;
    Brake brake_;
    bool awaits_rest_ = false;

private:
    Stop run_to(double time, bool stop_at_rest);
    void start_step();
    void finish_step();
    void watch_for_endless_motion();
    void put_in_pocket(BodyIndex index, WallIndex pocket);

    Observer* observer_ = nullptr;
    Interests interests_;
    std::optional<FrameClock> steps_;
    std::uint64_t step_ = 0;  ///< the one under way ends at the next time of `steps_`
    bool in_step_ = false;
    double time_ = 0;
    double step_end_ = 0;
    std::vector<std::optional<WallIndex>> pockets_;  ///< by body; empty until one is needed
};

}  // namespace carom::step
