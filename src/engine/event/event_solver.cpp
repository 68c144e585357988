#include "carom/engine/event/event_solver.hpp"

#include <limits>
#include <utility>

#include "carom/engine/event/impacts.hpp"
#include "carom/engine/event/squeezes.hpp"
#include "carom/model/problem.hpp"

namespace carom::event {
namespace {

/// A new epoch costs about one event for each ball, and comes after this many.
constexpr std::uint64_t events_per_ball_and_epoch = 512;

/// It also clears what is kept for balls in sources and sinks, so many of which cost one event.
constexpr BodyIndex absent_balls_per_event = 64;

/// Fewer balls than this stay in the processor's nearest cache by themselves.
constexpr BodyIndex least_balls_to_prefetch = 256;

/// Finding the grid's cells ahead of time is work done twice, which pays only from about here.
constexpr BodyIndex least_balls_to_prefetch_grid = 100'000;

/// So many balls make a new epoch cheap, and so many epochs are cheap beside setting a scene up.
constexpr BodyIndex most_balls_for_free_epochs = 64;
constexpr std::uint64_t free_action_epochs = 32;

class EventSolver final : public Solver {
public:
    void reset(const Scene& scene, Observer* observer) override {
        observer_ = observer;
        interests_ = observer != nullptr ? observer->interests() : Interests{};
        time_ = scene.settings.start_time;
        tally_ = {.pocketed = std::move(tally_.pocketed)};
        tally_.pocketed.clear();

        world_.scene = &scene;
        world_.periodic = scene.space.repeats();
        world_.now = 0;
        world_.passed_speeds.clear();
        world_.balls.reset(scene, interests_.ball_orientations);
        world_.colliders.clear();
        add_wall_colliders(scene, world_.colliders);
        make_barriers(scene, world_.colliders, world_.barriers);
        world_.neighbours.reset(scene, world_.balls, world_.barriers, world_.colliders);
        impacts_.reset(interests_.impacts);
        loads_.reset(scene, interests_.contact_forces || interests_.loads);
        needs_predictions_ = true;
        sums_are_due_ = false;
        action_epochs_ = 0;
        mover_ = 0;
        log_.clear();
        squeezes_.reset(interests_.impacts);
        if (world_.has_real_stiffness() && scene.settings.overlaps == OverlapPolicy::keep) {
            predict_all();
            squeezes_.begin_with_overlaps();
            needs_predictions_ = true;
        }
    }

    Stop advance_to(double time, bool stop_at_rest) override {
        sums_are_due_ = false;
        if (needs_predictions_) predict_all();
        const Stop stop = run_events(time, stop_at_rest);
        if (stop == Stop::duration) {
            if (time == infinity) {
                throw RunError("after t = " + number_text(time_) +
                               " nothing can stop the motion; give the run a duration");
            }
            time_ = std::max(time_, time);
            world_.now = std::max(world_.now, world_.balls.clock().own_time(time));
        }
        sums_are_due_ = true;
        return stop;
    }

    void set_body(BodyIndex index, const BodyState& state) override {
        Balls& balls = world_.balls;
        const bool appears = !balls.in_play().holds(index) && !balls.is_pocketed(index);
        if (!needs_predictions_ && !appears && claim_epoch_for_action()) begin_epoch(true);
        if (world_.is_squeezed(index) && squeezes_.set_member(index, state)) return;
        if (balls.in_play().holds(index)) {
            const bool may_bear =
                (balls.paths_curve() && !scene().table) || balls.is_carried(index);
            if (!needs_predictions_ && may_bear) impacts_.release_cluster_of(index);
            world_.neighbours.leave(index);
        }
        balls.place(index, state, world_.now);
        balls.wrap(index, world_.now);
        if (state.is_in_play()) world_.neighbours.enter(index, balls[index].position);
        if (needs_predictions_) return;
        calendar_.schedule(index, state.is_in_play() ? predictor_.predict(index) : Event());
    }

    void finish() override {
        squeezes_.finish();
        if (!log_.is_empty()) log_.flush(infinity, *observer_, *this);
    }

    void book_work(double work) override { impacts_.book_work(work); }

    [[nodiscard]] const Scene& scene() const override { return *world_.scene; }
    [[nodiscard]] double time() const override { return time_; }

    /// Some of its sums run over every ball, so they wait until someone asks.
    [[nodiscard]] const Tally& tally() const override {
        if (std::exchange(sums_are_due_, false)) {
            tally_.lost = impacts_.lost() + world_.balls.lost(world_.now) + squeezes_.lost();
            if (world_.balls.can_be_carried())
                tally_.work = impacts_.work() + world_.balls.work(world_.now);
            if (world_.periodic)
                tally_.kinetic_integral = world_.balls.kinetic_integral(world_.now);
        }
        return tally_;
    }

    [[nodiscard]] BodyState body(BodyIndex index) const override {
        BodyState state = world_.balls.state(index, world_.now, time_);
        if (!world_.is_squeezed(index)) return state;
        const Squeeze::Ball& ball = squeezes_.member(index);
        world_.balls.locate(index, ball.position, state);
        state.velocity = ball.velocity;
        state.spin = ball.spin;
        state.motion = !scene().table                               ? Motion::moving
                       : ball.position.z > ball.radius + lowest_hop ? Motion::flying
                                                                    : Motion::sliding;
        return state;
    }

    [[nodiscard]] double elastic_energy() const override { return squeezes_.elastic_energy(); }

    [[nodiscard]] std::vector<BodyIndex> bodies_near(BodyIndex index) const override {
        const std::span<const BodyIndex> near = world_.neighbours.balls_near(index);
        return {near.begin(), near.end()};
    }

    [[nodiscard]] std::vector<BodyIndex> bodies_within(Vec3 center, double radius) const override {
        return world_.neighbours.balls_within(center, radius);
    }

    [[nodiscard]] std::vector<ContactForce> contact_forces() const override {
        std::vector<ContactForce> forces = loads_.forces(world_);
        squeezes_.add_forces(forces);
        return forces;
    }
    [[nodiscard]] Vec3 impulse_on_wall(WallIndex wall) const override {
        return loads_.impulse_on_wall(wall, time_);
    }
    [[nodiscard]] Vec3 impulse_on_static_body(BodyIndex body) const override {
        return loads_.impulse_on_static_ball(body, time_);
    }

private:
    /// What an action sets off starts most precisely at time 0 of a new epoch. But that moves every
    /// ball, so a large scene with many actions gets one only as often as its events pay for it.
    bool claim_epoch_for_action() {
        const BodyIndex count = world_.balls.size();
        const bool is_affordable = count <= most_balls_for_free_epochs ||
                                   world_.has_real_stiffness() ||
                                   action_epochs_ < free_action_epochs + tally_.events / count;
        if (!is_affordable && world_.now < world_.balls.clock().end()) return false;
        ++action_epochs_;
        return true;
    }

    Stop run_events(double until, bool stop_at_rest) {
        const Clock& clock = world_.balls.clock();
        const std::uint64_t most_collisions =
            scene().settings.max_collisions.value_or(std::numeric_limits<std::uint64_t>::max());
        const bool prefetching = world_.balls.size() >= least_balls_to_prefetch;
        while (true) {
            if (tally_.collisions >= most_collisions) return Stop::max_collisions;
            if (stop_at_rest && !anything_moves()) return Stop::rest;

            const CalendarEntry next = calendar_.next();
            const bool epoch_ends = next.time > clock.end();
            if (epoch_ends ? !anything_moves() : next.time == infinity) return Stop::duration;
            const double now = epoch_ends ? clock.end() : next.time;
            const double time = clock.scenario_time(now);
            if (time > until) return Stop::duration;
            world_.now = now;
            time_ = std::max(time_, time);

            // Steps of a squeeze are not counted, since how many run together depends on `until`.
            if (world_.is_squeezed(next.ball)) {
                advance_squeeze(next.ball, until);
                continue;
            }
            if (!epoch_ends) {
                if (prefetching) prefetch_upcoming();
                handle(next.ball, calendar_.take(next.ball));
                if (world_.has_real_stiffness()) tend_squeezes();
            }
            if (epoch_ends || ++tally_.events >= events_at_epoch_end_) {
                begin_epoch(false);
                predict_all();
            }
        }
    }

    void handle(BodyIndex ball, const Event& event) {
        Balls& balls = world_.balls;
        switch (event.type()) {
            case EventType::ball:
                if (balls[event.target()].changes != event.target_changes()) break;
                if (world_.has_real_stiffness()) return squeezes_.begin(ball);
                [[fallthrough]];
            case EventType::barrier: impacts_.resolve(ball, event); return report_impact();
            case EventType::phase_end:
                if (balls.phase(ball).motion == Motion::flying) {
                    impacts_.end_flight(ball);
                    return report_impact();
                }
                balls.end_phase(ball, world_.now);
                loads_.release(ball, time_);
                if (interests_.motion_changes) observer_->on_motion_change(ball, *this);
                break;
            case EventType::shell_exit:
                balls.wrap(ball, world_.now);
                world_.neighbours.renew(ball, balls.path(ball, world_.now));
                break;
            case EventType::review: break;
        }
        calendar_.schedule(ball, predictor_.predict(ball));
    }

    void report_impact() {
        if (impacts_.collisions().empty()) return;
        if (!world_.has_real_stiffness()) return observer_->on_impact(impacts_.collisions(), *this);
        for (const Collision& row : impacts_.collisions()) log_.add(row);
    }

    void advance_squeeze(BodyIndex ball, double until) {
        calendar_.take(ball);
        squeezes_.advance(ball, until);
        time_ = std::max(time_, world_.balls.clock().scenario_time(world_.now));
        while (const auto dropping = squeezes_.take_pocketed()) {
            calendar_.schedule(dropping->first, Event());
            handle(dropping->first, dropping->second);
        }
        tend_squeezes();
    }

    /// After any event among balls of real stiffness.
    void tend_squeezes() {
        squeezes_.notice_new_paths();
        if (!log_.is_empty()) log_.flush(squeezes_.earliest_unlogged(), *observer_, *this);
    }

    /// In a large scene nearly every record that an event reads is a cache miss, and one leads to
    /// the next: the event names a partner, its shell a list, the list the neighbours. Each link of
    /// that chain is requested one event ahead of the next.
    void prefetch_upcoming() const {
        const std::span<const CalendarEntry> upcoming = calendar_.upcoming();
        if (upcoming.size() < Calendar::lookahead) return;
        const NeighbourLists& neighbours = world_.neighbours;
        const auto for_both = [&](std::size_t ahead, auto request) {
            const BodyIndex ball = upcoming[ahead].ball;
            const Event& event = calendar_.event_of(ball);
            request(ball);
            request(event.type() == EventType::ball ? event.target() : ball);
        };
        for_both(6, [&](BodyIndex ball) {
            prefetch(&world_.balls[ball]);
            world_.balls.prefetch_spin(ball);
            prefetch(&neighbours.shell(ball));
            prefetch(&calendar_.event_of(ball));
            if (!world_.passed_speeds.empty()) prefetch(&world_.passed_speeds[ball]);
        });
        for_both(4, [&](BodyIndex ball) {
            const auto* list = static_cast<const char*>(neighbours.list_address(ball));
            prefetch(list);
            prefetch(list + cache_line);
        });
        for_both(2, [&](BodyIndex ball) {
            // By whole groups, whose number is easier for the processor to guess.
            const std::span<const BodyIndex> others = neighbours.balls_near(ball);
            for (std::size_t done = 0; done < others.size(); done += ListPool::group) {
                for (const BodyIndex other : std::span(others.data() + done, ListPool::group))
                    prefetch(&world_.balls[other]);
            }
        });
        if (world_.balls.size() < least_balls_to_prefetch_grid) return;
        const auto leaves_shell = [&](std::size_t ahead) {
            return calendar_.event_of(upcoming[ahead].ball).type() == EventType::shell_exit;
        };
        if (leaves_shell(4)) neighbours.prefetch_cells(upcoming[4].ball);
        if (leaves_shell(2)) neighbours.prefetch_renewal(upcoming[2].ball);
    }

    /// The ball found moving last time is likely to be moving still, so this is seldom a search.
    bool anything_moves() {
        if (squeezes_.any() || world_.balls.can_be_carried()) return true;
        const BallSet& in_play = world_.balls.in_play();
        for (BodyIndex looked = 0; !in_play.is_empty() && looked <= in_play.size(); ++looked) {
            if (world_.balls.is_moving(mover_)) return true;
            mover_ = in_play.next_after(mover_);
        }
        return false;
    }

    void begin_epoch(bool release) {
        squeezes_.begin_epoch();
        world_.balls.begin_epoch(world_.now, time_, release);
        if (release) loads_.release_all(time_);
        world_.now = 0;
        needs_predictions_ = true;
    }

    void predict_all() {
        const Balls& balls = world_.balls;
        calendar_.reset(balls.size());
        predictor_.reset(world_);
        balls.in_play().for_each([&](BodyIndex ball) {
            if (!balls.is_static(ball) && !world_.is_squeezed(ball))
                calendar_.schedule(ball, predictor_.predict(ball));
        });
        squeezes_.schedule_all();
        squeezes_.notice_new_paths();
        const BodyIndex cost = scene().sources.empty()
                                   ? balls.size()
                                   : balls.in_play().size() + balls.size() / absent_balls_per_event;
        events_at_epoch_end_ = tally_.events + events_per_ball_and_epoch * (cost + 1);
        needs_predictions_ = false;
    }

    World world_;
    Calendar calendar_;
    Predictor predictor_;
    ContactLoads loads_;
    mutable Tally tally_;
    mutable bool sums_are_due_ = false;
    Impacts impacts_{world_, predictor_, calendar_, loads_, tally_};
    CollisionQueue log_;
    Squeezes squeezes_{world_, predictor_, calendar_, loads_, log_, tally_};

    Observer* observer_ = nullptr;
    Interests interests_;
    double time_ = 0;  ///< the scenario's
    bool needs_predictions_ = true;
    std::uint64_t events_at_epoch_end_ = 0;
    std::uint64_t action_epochs_ = 0;
    BodyIndex mover_ = 0;
};

}  // namespace
}  // namespace carom::event

namespace carom {

std::unique_ptr<Solver> make_event_solver() { return std::make_unique<event::EventSolver>(); }

}  // namespace carom
