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

    /// Whether the ball and its neighbours are all in free flight. The scene must be one in which
    /// paths are straight or balls fall together.
    [[nodiscard]] bool flies_among_free(BodyIndex ball) const {
        return !is_among(world_->balls.carried(), ball) &&
               !is_among(world_->balls.supported(), ball);
    }

    /// For such a ball that has just bounced off one other. Returns false if it may be touching a
    /// third thing, so that the pair was not alone after all; else sets its next event.
    template <bool Falling>
    [[gnu::always_inline]] bool predict_if_alone(BodyIndex ball, Event& event) {
        const BallPath path{world_->balls[ball].position, world_->balls[ball].velocity,
                            Falling ? scan_.gravity : Vec3{}};
        const Tolerances tolerances = world_->tolerances(ball, path, world_->balls.radius(ball));
        event = leave_free_shell<Falling>(ball, path);
        if (world_->neighbours.is_near_barriers(ball) &&
            meet_barriers(ball, path, tolerances, event))
            return false;
        if (!scan_balls(ball, path, tolerances, 1, event)) return false;
        event.time += world_->now;
        if constexpr (Falling) drop_sweep(ball);
        return true;
    }

private:
    /// Whether the ball or one of its neighbours is in the set.
    [[nodiscard]] bool is_among(const BallSet& set, BodyIndex ball) const {
        const auto holds = [&](BodyIndex other) { return set.holds(other); };
        return !set.is_empty() &&
               (holds(ball) || std::ranges::any_of(world_->neighbours.balls_near(ball), holds));
    }

    /// A scan leaves no box of what the ball sweeps.
    void drop_sweep(BodyIndex ball) {
        if (!swept_.holds(ball)) return;
        swept_.set(ball, false);
        forget(ball);
    }

    // These take and return times from now, and improve on `event` only where they are earlier.

    /// The later root of |d + v t| = s, with d the offset from the anchor and s the slack. Until
    /// then, gravity adds less than 4 |g| s t^2 to the square of the left side.
    template <bool Falling>
    [[nodiscard, gnu::always_inline]] Event leave_free_shell(BodyIndex ball,
                                                             const BallPath& path) const {
        const NeighbourLists::Shell& shell = world_->neighbours.shell(ball);
        double speed_squared = length_squared(path.velocity);
        if constexpr (Falling) speed_squared += 4 * gravity_ * shell.slack;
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

    /// Where `predict_if_alone` can serve, it returns whether the ball touches a barrier now.
    bool meet_barriers(BodyIndex ball, const BallPath& path, const Tolerances& tolerances,
                       Event& event) const;

    /// Neither may be carried. Returns whether that is earlier.
    bool meet_ball(BodyIndex ball, const BallPath& path, const Tolerances& tolerances,
                   BodyIndex other, Event& event) const;

    // The same two, where a wall moves or a ball is carried.
    bool meet_barrier_in_motion(BodyIndex ball, const Tolerances& of_ball, std::uint32_t index,
                                Event& event) const;
    void meet_ball_in_motion(BodyIndex ball, const BallPath& path, BodyIndex other,
                             Event& event) const;

    template <bool Falling>
    [[nodiscard]] Event predict_free(BodyIndex ball);
    [[nodiscard]] Event predict_curved(BodyIndex ball);
    [[nodiscard]] Event predict_among_carried(BodyIndex ball);
    [[nodiscard]] Event end_phase_first(BodyIndex ball, const Event& event) const;
    [[nodiscard]] Event dated(BodyIndex ball, Event event) const;

    const World* world_ = nullptr;
    ScanFunction scan_function_ = nullptr;
    Scan scan_{};
    double gravity_ = 0;  ///< its length

    /// Where paths curve: what each ball sweeps until its event. A ball that is outside another's
    /// need not look further, for at that event the other will look at it.
    std::vector<BoundingBox> sweeps_;
    BallSet swept_;  ///< where balls fall together, those whose box has bounds
    BallFilter filter_;
    std::vector<std::pair<BodyIndex, BodyIndex>> members_passed_;
};

}  // namespace carom::event
