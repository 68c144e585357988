#include "carom/engine/solver.hpp"

#include <algorithm>

#include "carom/engine/event/event_solver.hpp"
#include "carom/engine/step/step_solver.hpp"
#include "carom/engine/totals.hpp"
#include "carom/impact/cue.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

BodyState appeared_body(const Solver& solver, BodyIndex index, const char* purpose) {
    BodyState state = solver.body(index);
    if (state.motion == Motion::waiting) {
        throw RunError("at t = " + number_text(solver.time()) + ", body \"" +
                       solver.scene().bodies.ids[index] +
                       "\" still waits in its source and cannot be " + purpose);
    }
    return state;
}

BodyState body_in_play(const Solver& solver, BodyIndex index, const char* purpose) {
    BodyState state = appeared_body(solver, index, purpose);
    if (state.pocket) {
        throw RunError("at t = " + number_text(solver.time()) + ", body \"" +
                       solver.scene().bodies.ids[index] + "\" is in a pocket and cannot be " +
                       purpose + "; put it back with a set action that gives a position");
    }
    return state;
}

/// Returns the work that the change takes.
double change_body(Solver& solver, BodyIndex index, const BodyState& state) {
    const double before = energy_of(solver.scene(), index, solver.body(index));
    solver.set_body(index, state);
    return energy_of(solver.scene(), index, state) - before;
}

double perform(const actions::Strike& strike, Solver& solver) {
    const Scene& scene = solver.scene();
    BodyState state = body_in_play(solver, strike.body, "struck");
    CueTarget aimed_at;
    if (strike.aim_at) {
        aimed_at = {body_in_play(solver, *strike.aim_at, "aimed at").position,
                    scene.kind_of(*strike.aim_at).radius};
    }
    const BodyKind& kind = scene.kind_of(strike.body);
    const StruckMotion motion =
        strike_ball(strike, kind.mass, {state.position, kind.radius}, aimed_at);
    state.velocity = motion.velocity;
    if (scene.balls_fly()) state.velocity.z -= motion.downward_speed;
    state.spin = motion.spin;
    return change_body(solver, strike.body, state);
}

double perform(const actions::Set& set, Solver& solver) {
    BodyState state = set.position ? appeared_body(solver, set.body, "moved")
                                   : body_in_play(solver, set.body, "moved");
    if (set.position) {
        state.position = *set.position;
        state.wraps = {};
        if (state.pocket) solver.enroll(set.body);
        state.pocket.reset();
        state.motion = Motion::moving;
    }
    state.velocity = set.velocity.value_or(state.velocity);
    state.spin = set.spin.value_or(state.spin);
    return change_body(solver, set.body, state);
}

/// Spin is scaled too, so that what was rolling still rolls.
double perform(const actions::ScaleSpeed& scale, Solver& solver) {
    double work = 0;
    for (const BodyIndex index : solver.present()) {
        BodyState state = solver.body(index);
        if (state.pocket || solver.scene().kind_of(index).is_static ||
            (state.velocity == Vec3{} && state.spin == Vec3{}))
            continue;
        state.velocity *= scale.factor;
        state.spin *= scale.factor;
        work += change_body(solver, index, state);
    }
    return work;
}

}  // namespace

std::vector<BodyIndex> Solver::bodies_near(BodyIndex index) const {
    std::vector<BodyIndex> others = Solver::bodies_within({}, infinity);
    std::erase(others, index);
    return others;
}

std::vector<BodyIndex> Solver::bodies_within(Vec3 /*center*/, double /*radius*/) const {
    std::vector<BodyIndex> bodies;
    for (const BodyIndex index : present()) bodies.push_back(index);
    return bodies;
}

BodyList Solver::present() const {
    if (!roll_) return Snapshot::present();
    std::erase_if(*roll_, [&](BodyIndex index) { return !is_present(scene(), body(index)); });
    std::ranges::sort(*roll_);
    roll_->erase(std::unique(roll_->begin(), roll_->end()), roll_->end());
    return BodyList(*roll_);
}

void Solver::start_roll() {
    drop_roll();
    if (!scene().sources.empty() || scene().has_sinks())
        roll_ = Solver::bodies_within({}, infinity);
}

void Solver::enroll(BodyIndex index) {
    if (roll_) roll_->push_back(index);
}

std::unique_ptr<Solver> make_solver(SolverKind kind, int threads) {
    if (kind == SolverKind::step) return make_step_solver({.threads = threads});
    return make_event_solver();
}

void apply(const Action& action, Solver& solver) {
    solver.book_work(apply_unbooked(action, solver));
}

double apply_unbooked(const Action& action, Solver& solver) {
    return std::visit([&](const auto& what) { return perform(what, solver); }, action.what);
}

}  // namespace carom
