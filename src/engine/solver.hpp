#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "carom/engine/observer.hpp"

namespace carom {

/// Moves a scene through time. Code that wants to steer advances it and applies actions; for a
/// whole run with frames and a summary, use Simulation.
class Solver : public Snapshot {
public:
    /// Starts over at the scene's first instant, reusing memory. The scene and the observer, which
    /// may be null and is told of impacts and changes of motion, must outlive the run.
    virtual void reset(const Scene& scene, Observer* observer) = 0;

    /// Advances through everything up to and including `time`. It ends earlier at the scene's
    /// `max_collisions` and, if `stop_at_rest`, once nothing moves; `time` may then be infinite.
    /// The motion does not depend on the times at which a caller chooses to look.
    virtual Stop advance_to(double time, bool stop_at_rest) = 0;

    /// Replaces a body's position, velocity and spin now, or takes it out of its pocket or its
    /// source.
    virtual void set_body(BodyIndex index, const BodyState& state) = 0;

    /// The run is over: tells the observer of any impact that is still going on.
    virtual void finish() {}

    /// Passes the work of an action to `Tally::add_work`. `set_body` books none itself.
    virtual void book_work(double /*work*/) {}

    /// Every body that may touch or overlap this one, and perhaps others.
    [[nodiscard]] virtual std::vector<BodyIndex> bodies_near(BodyIndex index) const;

    /// Every body in play, static or not, that may reach into this ball, and perhaps others.
    [[nodiscard]] virtual std::vector<BodyIndex> bodies_within(Vec3 center, double radius) const;

    /// It looks at every body, unless it has a roll.
    [[nodiscard]] BodyList present() const final;

    /// From now until `drop_roll`, `present` costs by the bodies present. The caller must `enroll`
    /// each body that it takes out of a source or a sink, and drop the roll before a `reset`.
    void start_roll();
    void enroll(BodyIndex index);
    void drop_roll() { roll_.reset(); }

private:
    /// Those present, and any that have gone since the last look, in no order.
    mutable std::optional<std::vector<BodyIndex>> roll_;
};

/// `threads` is a limit, and never changes a result.
[[nodiscard]] std::unique_ptr<Solver> make_solver(SolverKind kind, int threads = 1);

/// Does what `action` says now, whatever its `at`, and books its work.
void apply(const Action& action, Solver& solver);

/// The same, but it returns the work instead: actions at the start only make the initial state.
double apply_unbooked(const Action& action, Solver& solver);

}  // namespace carom
