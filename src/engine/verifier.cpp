#include "carom/engine/verifier.hpp"

#include <algorithm>

#include "carom/engine/frame_clock.hpp"
#include "carom/engine/totals.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

/// The event solver may overlap bodies by this share of a radius: a thousand times its default
/// tolerance, which is room for the rounding of a long run and still 0.03 micrometres in pool.
constexpr double event_overlap = 1e-6;

/// Lasting contact in the step solver may sink by 1% of a body's width, or by its
/// `overlap_tolerance` if that is more.
constexpr double step_overlap = 0.02;

/// A heap's overlaps are repaired at the end of each step, and may be this deep before.
constexpr double unrepaired_overlap = 0.2;

double allowed_overlap(const Snapshot& state) {
    const Settings& settings = state.scene().settings;
    if (settings.solver == SolverKind::event) return event_overlap;
    const double at_steps = std::max(step_overlap, 2 * settings.overlap_tolerance.value_or(0));
    const double steps = std::round((state.time() - settings.start_time) / settings.timestep);
    const FrameClock clock(settings.start_time, settings.timestep);
    return clock[static_cast<std::uint64_t>(steps)] == state.time()
               ? at_steps
               : std::max(at_steps, unrepaired_overlap);
}

/// Sums over a million bodies, or a hundred million impacts, round to about 1e-12 of their size.
constexpr double conservation_tolerance = 1e-9;

/// A check costs about one event for each body. So that close frames do not make it the whole cost
/// of a large run, the event solver must have done this much more since the last one.
constexpr BodyIndex few_bodies = 100;
constexpr std::uint64_t events_per_body_and_check = 2;

[[noreturn]] void fail_at(const Snapshot& state, const std::string& fault) {
    throw VerifyError("at t = " + number_text(state.time()) + ", " + fault);
}

/// Whether every push from outside shows in the log. The step solver logs a lasting one only once,
/// and a squeeze is logged late.
bool outside_forces_are_logged(const Scene& scene) {
    if (scene.table || scene.drag > 0 || scene.has_drives()) return false;
    if (scene.settings.solver == SolverKind::event && scene.gravity == Vec3{} &&
        !scene.has_real_stiffness())
        return true;
    return scene.walls.empty() && std::none_of(scene.kinds.begin(), scene.kinds.end(),
                                               [](const BodyKind& kind) { return kind.is_static; });
}

}  // namespace

void Verifier::on_start(const Snapshot& state) {
    given_overlap_ = 0;
    most_lost_ = 0;
    logs_outside_forces_ = outside_forces_are_logged(state.scene());
    inspector_.emplace(state.scene());
    for (const BodyIndex body : state.present()) inspector_->move(body, state.body(body));
    accept_state(state);
    audit_.emplace(state.scene(), last_);
}

void Verifier::on_action(const Action& action, const Snapshot& state) {
    if (!audit_) return;  // `on_start` is still to come
    const auto* set = std::get_if<actions::Set>(&action.what);
    if (set != nullptr)
        inspector_->move(set->body, state.body(set->body));  // it may be back in play
    if ((set != nullptr && set->position) || is_check_affordable(state)) {
        accept_state(state);
    } else {
        is_isolated_ = false;
    }
}

void Verifier::on_entry(BodyIndex body, const Snapshot& state) {
    inspector_->move(body, state.body(body));
    ++last_count_;
    is_isolated_ = false;
}

/// Takes the overlaps, the enclosures and the momentum as given. The energy account runs on.
void Verifier::accept_state(const Snapshot& state) {
    last_events_ = state.tally().events;
    inspector_->forget_enclosures();
    look_at_bodies(state);
    if (const auto overlap = inspector_->find_overlap({given_overlap_}))
        given_overlap_ = overlap->depth;
    if (const auto escape = inspector_->find_escape()) fail_at(state, *escape);
    last_ = totals_of(state);
    last_time_ = state.time();
    energy_scale_ = last_.kinetic + std::abs(last_.potential);
    is_isolated_ = logs_outside_forces_;
}

void Verifier::on_impact(std::span<const Collision> collisions, const Snapshot& state) {
    for (const Collision& collision : collisions) {
        if (!std::isfinite(collision.impulse) || !is_finite(collision.normal)) {
            fail_at(state, "an impulse on \"" + state.scene().bodies.ids[collision.a] +
                               "\" is not finite");
        }
        is_isolated_ = is_isolated_ && collision.kind == CollisionKind::body &&
                       !state.scene().kind_of(collision.a).is_static &&
                       !state.scene().kind_of(collision.b).is_static;
    }
}

bool Verifier::is_check_affordable(const Snapshot& state) const {
    const Scene& scene = state.scene();
    return last_count_ <= few_bodies || scene.settings.solver == SolverKind::step ||
           state.tally().events - last_events_ >= events_per_body_and_check * last_count_;
}

void Verifier::on_frame(const Snapshot& state) {
    if (is_check_affordable(state)) check(state);
}

void Verifier::on_end(const Summary& /*summary*/, const Snapshot& state) {
    check(state);
    audit_.reset();
}

void Verifier::check(const Snapshot& state) {
    last_events_ = state.tally().events;
    look_at_bodies(state);
    const Totals totals = totals_of(state);
    if (state.scene().settings.continuous)
        check_places(state, totals);  // else overlap is how it works
    check_energy(state, totals);
    energy_scale_ = std::max(energy_scale_, totals.kinetic + std::abs(totals.potential));
    if (is_isolated_) check_momentum(state, totals);
    last_ = totals;
    last_time_ = state.time();
    is_isolated_ = logs_outside_forces_;
}

void Verifier::look_at_bodies(const Snapshot& state) {
    const Scene& scene = state.scene();
    mass_ = reach_ = 0;
    inspector_->move_walls(state.time());
    const std::vector<BodyIndex> bodies = inspector_->bodies();
    last_count_ = bodies.size();
    for (const BodyIndex index : bodies) {
        const BodyState body = state.body(index);
        if (!is_finite(body.position) || !is_finite(body.velocity) || !is_finite(body.spin) ||
            !std::isfinite(body.orientation.w)) {
            fail_at(state, "the state of \"" + scene.bodies.ids[index] + "\" is not finite");
        }
        inspector_->move(index, body);
        if (scene.kind_of(index).is_static || !body.is_in_play()) continue;
        mass_ += scene.kind_of(index).mass;
        reach_ = std::max(reach_, largest_magnitude(body.position) + scene.kind_of(index).radius);
    }
}

void Verifier::check_places(const Snapshot& state, const Totals& totals) {
    if (const auto escape = inspector_->find_escape()) fail_at(state, *escape);
    const double depth = given_overlap_ + audit_->deepest_squeeze(totals, state.tally());
    if (const auto overlap = inspector_->find_overlap({depth, allowed_overlap(state)})) {
        fail_at(state, overlap->description + " by " + number_text(overlap->depth));
    }
}

void Verifier::check_energy(const Snapshot& state, const Totals& totals) {
    const Tally& tally = state.tally();
    const double error = audit_->error(totals, tally);
    const double bound = audit_->bound(totals, tally);
    if (!(std::abs(error) <= bound))
        fail_at(state, describe_energy_error(state.scene(), error, bound));

    // A contact that made energy would balance the account as a negative loss.
    most_lost_ = std::max(most_lost_, tally.lost);
    if (most_lost_ - tally.lost > bound) {
        fail_at(state, "the energy has risen by " + rounded_text(most_lost_ - tally.lost) +
                           " in contacts that can only take it away");
    }
}

void Verifier::check_momentum(const Snapshot& state, const Totals& totals) const {
    const Scene& scene = state.scene();
    // No body's momentum can exceed sqrt(2 M K), so neither can the terms of the sum.
    const double allowed = conservation_tolerance * std::sqrt(2 * mass_ * energy_scale_);
    const Vec3 expected = last_.momentum + mass_ * (state.time() - last_time_) * scene.gravity;
    if (const double error = length(totals.momentum - expected); error > allowed) {
        fail_at(state, "the momentum has changed by " + number_text(error));
    }

    // Impulses between bodies that overlap, or across a periodic edge, do not share a point.
    if (scene.settings.solver != SolverKind::event || scene.space.repeats() ||
        scene.gravity != Vec3{})
        return;
    const double lever = reach_ + (given_overlap_ + scene.settings.contact_tolerance * reach_) /
                                      conservation_tolerance;
    if (const double error = length(totals.angular_momentum - last_.angular_momentum);
        error > allowed * lever) {
        fail_at(state, "the angular momentum has changed by " + number_text(error));
    }
}

}  // namespace carom
