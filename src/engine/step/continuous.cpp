#include "carom/engine/step/continuous.hpp"

#include "carom/model/problem.hpp"

namespace carom::step {

void ContinuousStepper::reset(const Scene& scene, Observer* observer) {
    Stepper::reset(scene, observer);
    planner_.reset();
    islands_.reset();
    meeting_.reset();
    crush_watch_.reset();
    predictor_.clear();
}

void ContinuousStepper::begin_step() {
    predictor_.clear();
    meeting_.forget_hits();
    if (brake_.is_on()) {
        for (const BodyIndex index : islands_.in_hand())
            ledger_.lose(brake_.slow(world_, world_.bodies[index]));
    }
    broad_phase_.renew_driven(clock_.now, clock_.end);
    renew_shells();
    predictor_.predict_for_sleepers();
    plan(true);
}

void ContinuousStepper::renew_shells() {
    const std::span<const BodyIndex> bodies = islands_.awake();
    needs_shell_.resize(bodies.size());
    pool_.for_each(bodies.size(), tuning::bodies_per_task, [&](std::size_t place, int) {
        needs_shell_[place] = world_.bodies[bodies[place]].is_awake() &&
                              broad_phase_.needs_shell(bodies[place], clock_.end);
    });
    for (std::size_t place = 0; place < bodies.size(); ++place) {
        if (needs_shell_[place] != 0) broad_phase_.renew(bodies[place], clock_.now);
    }
}

/// At the very end of a step, the bodies in hand wait for the next.
void ContinuousStepper::plan(bool begins_step) {
    if (begins_step || (!islands_.in_hand().empty() && clock_.now < clock_.end)) {
        planner_.plan({.begins_step = begins_step, .awaits_rest = awaits_rest_});
        for (const IslandIndex island : planner_.opened()) predictor_.predict_island(island);
        predictor_.predict_bodies();
        islands_.empty_hand();
    }
    publish_news();
}

void ContinuousStepper::handle_event() {
    const Event event = predictor_.pop();
    switch (event.type) {
        case Event::Type::touch: touch(event); break;
        case Event::Type::interval_end: islands_.take(event.a); break;
        case Event::Type::heap_rows:
            islands_.report_rows(*islands_[event.index].heap, event.time);
            predictor_.predict_rows(event.index);
            break;
        case Event::Type::shell:
            if (predictor_.renew_shell(event.a)) break;
            throw RunError("at t = " + number_text(time()) + ", body \"" +
                           scene().bodies.ids[event.a] +
                           "\" is too fast for its size to be followed with this timestep");
        case Event::Type::drop:
            islands_.take(event.a);
            drop_in_pocket(event.a, event.b, event.vector);
            // Others may drop at this instant, and the heap is packed again only once.
            if (predictor_.next_is_drop_at(clock_.now)) return;
            break;
        case Event::Type::stop:
            islands_.take(event.a);
            islands_.put_to_sleep(event.a);
            break;
    }
    plan(false);
}

void ContinuousStepper::touch(const Event& event) {
    const Pair& pair = world_.pairs[event.index];
    const Body& a = world_.bodies[pair.a];
    const Body& b = world_.bodies[pair.b];
    if (pair.is_pocket) {
        // Cutting a heap's interval short for each body that leaves would multiply its cost.
        const double time = a.path.is_chord ? a.planned_until : clock_.now;
        predictor_.schedule({time, Event::Type::drop, pair.a, pair.b, 0, 0, pair.shift});
    } else if (a.in_heap || b.in_heap) {
        if (heap_can_mend(pair, event.vector)) {
            islands_[a.path.is_chord ? a.island : b.island].must_repack = true;
            return;
        }
        islands_.take(pair.a);
        islands_.take(pair.b);
        world_.bodies[pair.a].in_heap = true;  // in case the heap has just dissolved
    } else {
        // Bodies that an impact wakes are announced by its rows.
        const std::span<Collision> rows = meeting_.resolve(event.index, event.vector, account_);
        ledger_.book(account_);
        crush_watch_.watch(world_, pair, ledger_.gain());
        if (!rows.empty()) islands_.news.changed_motion.clear();
        publish(rows);
    }
}

/// A heap has met something that it did not foresee. Unless that goes deep, it can wait for the
/// next interval.
bool ContinuousStepper::heap_can_mend(const Pair& pair, Vec3 normal) const {
    const Body& a = world_.bodies[pair.a];
    const Body& b = world_.bodies[pair.b];
    if (!a.path.is_chord && !b.path.is_chord) return false;
    const double closing =
        dot(normal, a.path.velocity_at(clock_.now) - b.path.velocity_at(clock_.now)) +
        (a.turn_speed + b.turn_speed) / 2 + world_.tilt_speed(pair, clock_.now, clock_.now);
    const double thickness =
        world_.proxies[pair.proxy_a].thickness + world_.proxies[pair.proxy_b].thickness;
    const double left = (a.path.is_chord ? a : b).planned_until - clock_.now;
    return closing * left <= tuning::mendable_overlap * std::min<double>(pair.size, thickness);
}

void ContinuousStepper::end_step() {
    islands_.end_step(!brake_.is_on() && !always_repack_);
    clock_ = {.origin = time()};
    world_.begin_step(time(), 0);
    publish_news();
}

void ContinuousStepper::publish_news() {
    News& news = islands_.news;
    std::size_t first = 0;
    for (const std::size_t end : news.impact_ends) {
        if (!has_enough_collisions()) publish(std::span(news.rows).subspan(first, end - first));
        first = end;
    }
    for (const BodyIndex index : news.changed_motion) announce_motion_change(index);
    news.clear();
}

void ContinuousStepper::disturb(BodyIndex index) {
    if (world_.bodies[index].moves()) {
        islands_.take(index);
        islands_.sleep.disturb(index);
        return;
    }
    for (const Pair& pair : world_.pairs) {
        if (pair.in_use && pair.b == index) islands_.take(pair.a);
    }
}

void ContinuousStepper::on_placed(BodyIndex index, bool was_pocketed) {
    if (was_pocketed) islands_.count_in(index);
    if (!world_.bodies[index].moves()) disturb(index);  // what it now lies beside
}

}  // namespace carom::step
