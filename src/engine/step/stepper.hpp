#pragma once

#include <optional>
#include <span>

#include "carom/engine/frame_clock.hpp"
#include "carom/engine/solver.hpp"
#include "carom/engine/step/impacts.hpp"
#include "carom/engine/step/neighbours.hpp"
#include "carom/engine/step/stillness.hpp"

namespace carom::step {

/// What the two modes of the step solver share: the clock, the world and the log.
///
/// Time passes in *strides*. A stride is a step, or a part of one where something cuts it short.
/// Throughout a stride every body has a path, so a snapshot at any time is read off the paths and
/// looking changes nothing. The next stride is begun as soon as one ends, so that a snapshot shows
/// the state after whatever happens at that instant.
class Stepper : public Solver {
public:
    void reset(const Scene& scene, Observer* observer) override;
    Stop advance_to(double time, bool stop_at_rest) final;
    void set_body(BodyIndex index, const BodyState& state) final;

    [[nodiscard]] const Scene& scene() const final { return *world_.scene; }
    [[nodiscard]] double time() const final { return time_; }
    [[nodiscard]] BodyState body(BodyIndex index) const final;
    [[nodiscard]] const Tally& tally() const final { return tally_; }
    void book_work(double work) final { tally_.add_work(work); }

protected:
    /// Gives every body a path. Returns how long they last, which is at most `longest`.
    virtual double begin_stride(double longest, bool begins_step) = 0;

    /// The time of the next event in this stride, or infinity.
    [[nodiscard]] virtual double next_event_time() { return infinity; }

    /// Returns false if the event needs the stride to end here.
    virtual bool handle_event() { return true; }

    /// Settles every body at `now_`.
    virtual void finish_stride() = 0;

    [[nodiscard]] virtual bool is_at_rest() const = 0;

    /// Between strides, or at `now_` within one: this body is about to be moved or taken away.
    virtual void disturb(BodyIndex index) = 0;

    /// Counts and numbers the rows of one impact at the present time, and shows them.
    void publish(std::span<Collision> rows);

    void announce_motion_change(BodyIndex index);

    /// Takes a settled body out of the scene, through the pocket that it is paired with.
    void drop_in_pocket(PairIndex index);

    [[nodiscard]] bool has_enough_collisions() const;

    World world_;
    Neighbours neighbours_{world_};
    Impacts impacts_;
    Stillness stillness_;
    Tally tally_;
    double now_ = 0;  ///< since the start of the stride

private:
    Stop run_to(double time, bool stop_at_rest);
    void start_stride();
    void end_stride();
    void watch_for_endless_motion();

    Observer* observer_ = nullptr;
    Interests interests_;
    std::optional<FrameClock> steps_;
    std::uint64_t step_ = 0;  ///< the one under way ends at the next time of `steps_`
    bool in_stride_ = false;
    double time_ = 0;
    double stride_start_ = 0;
    double stride_end_ = 0;
    double stride_span_ = 0;
    std::vector<std::optional<WallIndex>> pockets_;  ///< by body; empty until one is needed

    std::uint64_t steps_waited_ = 0;  ///< for rest, since the last action
    double energy_when_watched_ = 0;
};

}  // namespace carom::step
