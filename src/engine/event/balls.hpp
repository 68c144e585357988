#pragma once

#include <array>
#include <map>
#include <vector>

#include "carom/engine/event/ball_path.hpp"
#include "carom/engine/event/ball_set.hpp"
#include "carom/engine/event/clock.hpp"
#include "carom/engine/event/cloth.hpp"
#include "carom/engine/event/flight.hpp"
#include "carom/engine/event/sway.hpp"
#include "carom/math/large_array.hpp"
#include "carom/model/scene.hpp"

namespace carom::event {

/// All that a neighbour needs to know of a ball in straight flight, in one cache line.
struct alignas(cache_line) Ball {
    Vec3 position;     ///< at `clock`; like `velocity`, less the sway of a ball that has one
    double clock = 0;  ///< the solver's time of its last change; balls are moved only then
    Vec3 velocity;
    std::uint32_t changes = 0;  ///< counts its changes of motion, to expose outdated predictions
    std::uint32_t kind = 0;
};

/// The part of a BodyKind that impacts need.
struct BallKind {
    double radius;
    double inverse_mass;  ///< 0 if static
    double mass;
    double restitution;
};

/// More balls than this are a gas, for which the solver's fast paths pay.
inline constexpr BodyIndex few_balls = 32;

/// The balls and their free motion. Times are the solver's, and so are velocities but where a
/// comment says "true"; the two differ only under drag.
class Balls {
public:
    void reset(const Scene& scene, bool track_orientations);

    [[nodiscard]] BodyIndex size() const { return static_cast<BodyIndex>(records_.size()); }
    [[nodiscard]] const Ball& operator[](BodyIndex ball) const { return records_[ball]; }
    [[nodiscard]] Ball& operator[](BodyIndex ball) { return records_[ball]; }
    [[nodiscard]] const BallKind* kinds() const { return kinds_.data(); }
    [[nodiscard]] const BallKind& kind(BodyIndex ball) const { return kinds_[records_[ball].kind]; }
    [[nodiscard]] double radius(BodyIndex ball) const { return kind(ball).radius; }
    [[nodiscard]] bool is_static(BodyIndex ball) const { return kind(ball).inverse_mass == 0; }
    [[nodiscard]] bool is_pocketed(BodyIndex ball) const { return pockets_.contains(ball); }
    [[nodiscard]] const Clock& clock() const { return clock_; }

    /// Those that are in no source, pocket or sink.
    [[nodiscard]] const BallSet& in_play() const { return in_play_; }

    /// The time since the scene's start, where there is no drag.
    [[nodiscard]] double elapsed(double now) const {
        return clock_.time_since(scene_->settings.start_time, now);
    }

    [[nodiscard]] const Flight& flight() const { return flight_; }
    [[nodiscard]] const Phase& phase(BodyIndex ball) const { return phases_[ball]; }

    /// Whether any ball can accelerate in the solver's time, other than by being carried.
    [[nodiscard]] bool paths_curve() const { return curved_; }

    /// Whether they are a gas under gravity, with no static ball: all fall alike but those that are
    /// `supported`, which is kept up only then.
    [[nodiscard]] bool fall_together() const { return fall_together_; }
    [[nodiscard]] const BallSet& supported() const { return supported_; }

    /// Whether a wall moves, and the balls that such a wall carries now, through others or not.
    [[nodiscard]] bool can_be_carried() const { return !sways_.empty(); }
    [[nodiscard]] const BallSet& carried() const { return carried_; }
    [[nodiscard]] bool is_carried(BodyIndex ball) const {
        return !carried_.is_empty() && carried_.holds(ball);
    }

    /// For a ball that sways, it is the parabola that fits best now.
    [[nodiscard, gnu::always_inline]] BallPath path(BodyIndex ball, double now) const {
        return is_carried(ball) ? carried_path(ball, now) : steady_path(ball, now);
    }
    [[nodiscard]] SwayingPath swaying_path(BodyIndex ball, double now) const {
        return {steady_path(ball, now), elapsed(now), {is_carried(ball) ? sways_[ball] : Sway{}}};
    }

    /// Less any sway.
    [[nodiscard, gnu::always_inline]] BallPath steady_path(BodyIndex ball, double now) const {
        const Ball& record = records_[ball];
        const double time = now - record.clock;
        if (!curved_) return {record.position + time * record.velocity, record.velocity, {}};
        return BallPath{record.position, record.velocity, phases_[ball].acceleration}.after(time);
    }

    [[nodiscard]] double phase_end(BodyIndex ball) const {
        return phases_.empty() ? infinity : records_[ball].clock + phases_[ball].duration;
    }

    [[nodiscard]] Vec3 spin(BodyIndex ball, double now) const {
        if (spins_.empty()) return {};
        return scene_->table ? spin_on_table(ball, now) : spins_[ball];
    }
    void prefetch_spin(BodyIndex ball) const {
        if (!spins_.empty()) prefetch(&spins_[ball]);
    }
    [[nodiscard]] bool is_moving(BodyIndex ball) const;
    [[nodiscard]] BodyState state(BodyIndex ball, double now, double scenario_time) const;

    /// Puts a ball's state at a position that is not wrapped.
    void locate(BodyIndex ball, Vec3 position, BodyState& state) const;

    /// What a ball would do if it were set off now with this true velocity, and touched nothing.
    [[nodiscard]] Phase free_phase(BodyIndex ball, Vec3 velocity, Vec3 spin, double now) const;

    /// Sets a ball off with a true velocity.
    void launch(BodyIndex ball, Vec3 velocity, Vec3 spin, const Phase& phase, double now);

    /// Changes only the spin, off a table.
    void set_spin(BodyIndex ball, Vec3 spin, double now);

    /// Follows a launch: until its phase ends, a moving wall carries the ball, with this sway.
    void carry(BodyIndex ball, const Sway& sway, double now);
    void end_phase(BodyIndex ball, double now);
    void drop_into(WallIndex pocket, BodyIndex ball, double now);

    /// Records where a squeeze has taken a ball. Nothing else acts on it until it is launched.
    void hold(BodyIndex ball, Vec3 position, Vec3 velocity, Vec3 spin, double now);

    /// Replaces a ball's state.
    void place(BodyIndex ball, const BodyState& state, double now);

    /// Lets go of a ball that lies on something. It must find its support again.
    void release(BodyIndex ball, double now);

    /// Brings a ball that has left the periodic box back into it.
    void wrap(BodyIndex ball, double now);

    /// Moves every ball up to `now`, which becomes 0. With `release_all`, it releases each.
    void begin_epoch(double now, double scenario_time, bool release_all);

    /// The integral over time of the kinetic energy of translation, kept in periodic space only.
    [[nodiscard]] double kinetic_integral(double now) const;
    void add_to_kinetic_integral(double amount) { kinetic_integral_ += amount; }
    [[nodiscard]] double kinetic_since_change(BodyIndex ball, double now) const;

    /// The energy that the cloth, drag and `rest_speed` have taken since the start.
    [[nodiscard]] double lost(double now) const;

    /// The work that has been done on balls while they were carried.
    [[nodiscard]] double work(double now) const;

private:
    struct DatedOrientation {
        Quaternion orientation;
        double scenario_time;
    };

    void advance(BodyIndex ball, double now);
    [[nodiscard]] Vec3 spin_on_table(BodyIndex ball, double now) const;
    void turn(BodyIndex ball, double now);
    void set_phase(BodyIndex ball, const Phase& phase);
    void stop_carrying(BodyIndex ball, double now);
    [[nodiscard, gnu::cold]] BallPath carried_path(BodyIndex ball, double now) const;
    [[nodiscard]] double work_since_change(BodyIndex ball, double now) const;
    [[nodiscard]] double lost_since_change(BodyIndex ball, double now) const;
    [[nodiscard]] Quaternion orientation(BodyIndex ball, double now, double scenario_time) const;

    const Scene* scene_ = nullptr;
    Clock clock_;
    ClothMotion cloth_;
    Flight flight_;
    bool curved_ = false;
    bool fall_together_ = false;
    bool stops_ = false;           ///< at the `rest_speed`
    bool resisted_ = false;        ///< by cloth or drag
    double kinetic_integral_ = 0;  ///< up to each ball's last change, as are the next two
    double lost_ = 0;
    double work_ = 0;
    LargeArray<Ball> records_;
    std::vector<BallKind> kinds_;
    std::map<BodyIndex, WallIndex> pockets_;
    BallSet in_play_;
    BallSet carried_;
    BallSet supported_;

    // Empty in scenes that have no use for them.
    std::vector<Phase> phases_;
    std::vector<Vec3> spins_;
    std::vector<Sway> sways_;
    std::vector<DatedOrientation> orientations_;
    std::vector<std::array<std::int32_t, 3>> wraps_;
};

}  // namespace carom::event
