#pragma once

#include <vector>

#include "carom/engine/event/ball_filter.hpp"
#include "carom/engine/event/calendar.hpp"
#include "carom/engine/event/scan.hpp"
#include "carom/engine/event/world.hpp"

namespace carom::event {

/// Works out a ball's next event.
class Predictor {
public:
    void reset(const World& world);

    [[nodiscard]] Event predict(BodyIndex ball);

    /// No box holds the ball's path: it has joined a squeeze, or sways.
    void forget(BodyIndex ball) { sweeps_[ball] = unbounded_box; }

    /// Each ball that has been predicted, with each squeezed neighbour that it had to pass over.
    /// It is for the caller to clear.
    [[nodiscard]] std::vector<std::pair<BodyIndex, BodyIndex>>& members_passed() {
        return members_passed_;
    }

    /// Whether a moving wall carries the ball or one of its neighbours.
    [[nodiscard]] bool is_among_carried(BodyIndex ball) const {
        const BallSet& carried = world_->balls.carried();
        return !carried.is_empty() &&
               (carried.holds(ball) ||
                std::ranges::any_of(world_->neighbours.balls_near(ball),
                                    [&](BodyIndex other) { return carried.holds(other); }));
    }

    /// For a ball in straight flight that has just bounced off one other. Returns false if it may
    /// be touching a third thing, so that the pair was not alone after all; else sets its next
    /// event.
    [[gnu::always_inline]] bool predict_if_alone(BodyIndex ball, Event& event) {
        const BallPath path{world_->balls[ball].position, world_->balls[ball].velocity, {}};
        const Tolerances tolerances = world_->tolerances(ball, path, world_->balls.radius(ball));
        event = leave_straight_shell(ball, path);
        if (world_->neighbours.is_near_barriers(ball) &&
            meet_barriers(ball, path, tolerances, event))
            return false;
        if (!scan_balls(ball, path, tolerances, 1, event)) return false;
        event.time += world_->now;
        return true;
    }

private:
    // These take and return times from now, and improve on `event` only where they are earlier.

    /// The later root of |d + v t| = slack, with d the offset from the anchor.
    [[nodiscard]] Event leave_straight_shell(BodyIndex ball, const BallPath& path) const {
        const NeighbourLists::Shell& shell = world_->neighbours.shell(ball);
        const double speed_squared = length_squared(path.velocity);
        if (speed_squared == 0) return {};
        const Vec3 offset = path.position - shell.anchor;
        const double outward = dot(offset, path.velocity);
        const double room = std::max(0.0, square(shell.slack) - length_squared(offset));
        return Event((std::sqrt(square(outward) + speed_squared * room) - outward) / speed_squared);
    }

    /// Returns false, and does nothing, unless the scan sets aside just the `expected` neighbours.
    [[gnu::always_inline]] bool scan_balls(BodyIndex ball, const BallPath& path,
                                           const Tolerances& tolerances, std::uint32_t expected,
                                           Event& event) {
        scan_.neighbours = world_->neighbours.balls_near(ball);
        scan_.position = path.position;
        scan_.velocity = path.velocity;
        scan_.now = world_->now;
        scan_.radius = world_->balls.radius(ball);
        scan_.touching = tolerances.touching;
        scan_.rounding = tolerances.rounding;
        const ScanResult result = scan_function_(scan_);
        if (result.set_aside != expected) return false;
        const BodyIndex other = scan_.neighbours.data()[result.place];  // padding, if there is none
        event = event.or_earlier(
            Event(result.time, EventType::ball, other, world_->balls[other].changes));
        return true;
    }

    /// `more` is the most that a sway can add to the path's acceleration.
    [[nodiscard]] Event leave_curved_shell(BodyIndex ball, const BallPath& path,
                                           double more = 0) const;

    /// Returns whether the ball touches a barrier now.
    bool meet_barriers(BodyIndex ball, const BallPath& path, const Tolerances& tolerances,
                       Event& event) const;

    /// Returns whether that is earlier.
    bool meet_ball(BodyIndex ball, const BallPath& path, const Tolerances& tolerances,
                   BodyIndex other, Event& event) const;

    // The same two, where a wall moves or a ball is carried.
    bool meet_barrier_in_motion(BodyIndex ball, const Tolerances& of_ball, std::uint32_t index,
                                Event& event) const;
    void meet_ball_in_motion(BodyIndex ball, const BallPath& path, BodyIndex other,
                             Event& event) const;

    [[nodiscard]] Event predict_curved(BodyIndex ball);
    [[nodiscard]] Event predict_among_carried(BodyIndex ball);
    [[nodiscard]] Event end_phase_first(BodyIndex ball, const Event& event) const;
    [[nodiscard]] Event dated(BodyIndex ball, Event event) const;

    const World* world_ = nullptr;
    ScanFunction scan_function_ = nullptr;
    Scan scan_{};

    /// Where paths curve: what each ball sweeps until its event. A ball that is outside another's
    /// need not look further, for at that event the other will look at it.
    std::vector<BoundingBox> sweeps_;
    BallFilter filter_;
    std::vector<std::pair<BodyIndex, BodyIndex>> members_passed_;
};

}  // namespace carom::event
