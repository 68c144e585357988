#include "carom/engine/step/continuous.hpp"
#include "carom/engine/step/corners.hpp"
#include "carom/engine/step/lasting.hpp"
#include "carom/engine/step/meeting.hpp"
#include "carom/math/portable.hpp"
#include "carom/model/problem.hpp"

namespace carom::step {
namespace {

/// A pile repairs an unforeseen overlap of up to this share of the bodies' size and thickness.
constexpr double mendable_overlap = 0.05;

}  // namespace

void ContinuousStepper::schedule(const Event& event) {
    events_.push_back(event);
    std::push_heap(events_.begin(), events_.end());
}

void ContinuousStepper::schedule_all(std::vector<Event>& events) {
    for (const Event& event : events) schedule(event);
    events.clear();
}

void ContinuousStepper::predict(PairIndex index, std::vector<Event>& events) {
    Pair& pair = world_.pairs[index];
    ++pair.stamp;
    if (!is_awake(world_.bodies[pair.a].role) && !is_awake(world_.bodies[pair.b].role)) return;
    if (const std::optional<Meeting> meeting = next_meeting(world_, pair, now_, span_)) {
        events.push_back({meeting->time, Event::Type::meeting, index, pair.stamp, meeting->normal});
    }
}

void ContinuousStepper::predict_shell(BodyIndex index, std::vector<Event>& events) const {
    const double time = neighbours_.exit_time(index, now_);
    if (time < span_)
        events.push_back({time, Event::Type::shell, index, world_.bodies[index].stamp});
}

void ContinuousStepper::predict_stop(BodyIndex index, std::vector<Event>& events) const {
    const Body& body = world_.bodies[index];
    const double rest_speed = scene().settings.rest_speed;
    if (rest_speed == 0 || scene().drag == 0 || world_.gravity > 0 || body.role != Role::free)
        return;
    const double ratio = std::max(1.0, length(body.path.from.velocity) / rest_speed);
    const double time = now_ + portable::log(ratio) / scene().drag;
    if (time <= span_) events.push_back({time, Event::Type::stop, index, body.stamp});
}

double ContinuousStepper::next_event_time() {
    while (!events_.empty()) {
        const Event& event = events_.front();
        const bool of_pair = event.type == Event::Type::meeting;
        if (event.stamp ==
            (of_pair ? world_.pairs[event.index].stamp : world_.bodies[event.index].stamp)) {
            return event.time;
        }
        std::pop_heap(events_.begin(), events_.end());
        events_.pop_back();
    }
    return infinity;
}

bool ContinuousStepper::handle_event() {
    std::pop_heap(events_.begin(), events_.end());
    const Event event = events_.back();
    events_.pop_back();
    if (event.type == Event::Type::meeting) return meet(event.index, event.normal);

    if (event.type == Event::Type::shell) {
        std::vector<Event>& found = workers_[0].events;
        for (const PairIndex pair : neighbours_.renew(event.index, now_)) predict(pair, found);
        if (!(neighbours_.exit_time(event.index, now_) > now_)) {
            throw RunError("at t = " + number_text(time()) + ", body \"" +
                           scene().bodies.ids[event.index] +
                           "\" is too fast for its size to be followed with this timestep");
        }
        predict_shell(event.index, found);
        schedule_all(found);
        return true;
    }
    brought_.clear(world_);
    bring_to_now(event.index);
    if (event.type == Event::Type::stop) {
        put_to_sleep(event.index);
        announce_motion_change(event.index);
    }
    replan();
    return true;
}

bool ContinuousStepper::meet(PairIndex index, Vec3 normal) {
    Pair& pair = world_.pairs[index];
    Body& a = world_.bodies[pair.a];
    const Body& b = world_.bodies[pair.b];
    undisturbed_ = false;
    brought_.clear(world_);
    if (world_.is_pocket(pair)) {
        a.in_pile ? world_.settle(a, now_) : bring_to_now(pair.a);
        --awake_count_;
        drop_in_pocket(index);
        replan();
        return true;
    }
    if (a.in_pile || b.in_pile) return pile_can_mend(pair, normal);

    const double pressing = std::max(0.0, dot(normal, a.path.bend_at(now_) - b.path.bend_at(now_)));
    bring_to_now(pair.a);
    bring_to_now(pair.b);
    if (pair.lasting) {
        world_.refresh(pair);
    } else {
        pair.normal = normal;
        follow_support(world_, pair);
        world_.measure(pair, infinity, Care::exact);
    }
    ++pair.hits;
    const double widest =
        pair.lasting ? pair.slop() : std::max(pair.gap, 0.0) + world_.touching_gap(pair);
    if (pair.gap <= std::max(pair.slop(), world_.touching_gap(pair))) {
        const double slow =
            pair.lasting ? gentle_speed(world_, pair) : slow_speed(world_, pair, pressing);
        const auto closes_fast = [&] { return fastest_closing(world_, pair, widest) > slow; };
        const bool passes =
            closes_fast() && passes_by_corners(world_, pair);  // may turn the normal
        if (!passes && closes_fast()) {
            strike(index, widest);
        } else if (!passes && !pair.lasting) {
            make_lasting(world_, pair);
        }
    }
    replan();
    return true;
}

/// A body of a pile has met something that the pile's solver did not foresee. If it will go deep,
/// the stride must end here, so that the next can take the contact in.
bool ContinuousStepper::pile_can_mend(const Pair& pair, Vec3 normal) const {
    const Body& a = world_.bodies[pair.a];
    const Body& b = world_.bodies[pair.b];
    const double closing = dot(normal, a.path.heading_at(now_) - b.path.heading_at(now_)) +
                           (a.swing_rate + b.swing_rate) / 2;
    const double thickness =
        b.kind->form == Form::plane || pair.hollow ? infinity : b.kind->thickness;
    return closing * (span_ - now_) <=
           mendable_overlap * std::min<double>(pair.size, a.kind->thickness + thickness);
}

/// Settles a body and its island at the present time, awake and free of contact forces.
void ContinuousStepper::bring_to_now(BodyIndex index) {
    if (!brought_.add(world_, index)) return;
    const Island island = brought_[brought_.size() - 1];
    if (world_.bodies[index].role == Role::held) {
        tally_.energy_added += workers_[0].solver.close(island, now_);
    }
    for (const BodyIndex member : island.bodies) {
        Body& body = world_.bodies[member];
        body.role == Role::asleep ? rouse_body(member) : world_.settle(body, now_);
    }
}

/// Resolves the impact of all that touches the bodies in hand.
void ContinuousStepper::strike(PairIndex trigger, double widest) {
    touching_.assign(1, {trigger, widest});
    std::size_t next = 0;
    while (next < brought_.bodies().size()) {
        const BodyIndex body = brought_.bodies()[next++];
        for (const PairIndex index : world_.bodies[body].pairs) {
            Pair& pair = world_.pairs[index];
            const BodyIndex other = pair.other(body);
            if (index == trigger || world_.bodies[other].in_pile || world_.is_pocket(pair))
                continue;
            if (!pair.lasting && !touches_at(world_, pair, now_)) continue;
            bring_to_now(other);
            world_.refresh(pair);
            // If the impact drives one corner into the other, that is a meeting of its own.
            if (passes_by_corners(world_, pair)) continue;
            touching_.push_back(
                {index, std::max(world_.touching_gap(pair), pair.lasting ? pair.slop() : 0)});
        }
    }
    std::ranges::sort(touching_, {}, &Touching::pair);  // equal ones are alike
    touching_.erase(std::unique(touching_.begin(), touching_.end()), touching_.end());

    const std::span<Collision> rows =
        impacts_.resolve(world_, brought_.bodies(), touching_, tally_);
    for (const Touching& touching : touching_) {
        Pair& pair = world_.pairs[touching.pair];
        if (pair.lasting) {
            if (!stays_at_rest(world_, pair)) release(pair);
        } else if (comes_to_rest(world_, pair) || (touching.pair == trigger && rows.empty())) {
            make_lasting(world_, pair);
        }
    }
    publish(rows);
}

/// Gives new paths to the bodies in hand, and predicts what those run into.
void ContinuousStepper::replan() {
    islands_.clear(world_);
    for (const BodyIndex index : brought_.bodies()) {
        ++world_.bodies[index].stamp;
    }
    for (const BodyIndex index : brought_.bodies()) {
        const Body& body = world_.bodies[index];
        if (!is_awake(body.role) || !islands_.add(world_, index)) continue;
        const Island island = islands_[islands_.size() - 1];
        if (!island.pairs.empty()) {
            book(island, workers_[0].solver.open(island, now_, span_));
        } else if (may_sleep_ && world_.gravity == 0 && has_stopped(world_, body)) {
            put_to_sleep(index);
        }
    }
    for (const BodyIndex index : islands_.bodies()) {
        Body& body = world_.bodies[index];
        body.swing_rate =
            body.kind->swing_radius * body.path.fastest_turn(span_ - now_, *body.kind);
    }
    std::vector<Event>& found = workers_[0].events;
    const std::uint64_t predicted = ++world_.searches;
    for (const BodyIndex index : brought_.bodies()) {
        Body& body = world_.bodies[index];
        for (const PairIndex pair : body.pairs) {
            if (world_.bodies[world_.pairs[pair].other(index)].visit != predicted)
                predict(pair, found);
        }
        body.visit = predicted;
        if (!is_awake(body.role)) continue;
        predict_shell(index, found);
        predict_stop(index, found);
    }
    schedule_all(found);
}

}  // namespace carom::step
