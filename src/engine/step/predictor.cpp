#include "carom/engine/step/predictor.hpp"

#include "carom/engine/step/narrow_phase/time_of_impact.hpp"
#include "carom/math/portable.hpp"

namespace carom::step {

void Predictor::predict_bodies() {
    const std::span<const BodyIndex> bodies = islands_.in_hand();
    reaches_.resize(world_.body_count);
    pool_.for_each(bodies.size(), tuning::bodies_per_task, [&](std::size_t place, int thread) {
        const BodyIndex index = bodies[place];
        Body& body = world_.bodies[index];
        ++body.stamp;
        if (body.properties->turn_radius > 0) {
            body.turn_speed = body.properties->turn_radius *
                              body.path.fastest_turn(clock_.end - clock_.now, *body.properties);
        }
        reaches_[index] = Reach::on_path(body, clock_.now, clock_.end);
        if (!body.is_awake()) return;
        predict_shell(index, found_[thread].events);
        predict_stop(index, found_[thread].events);
    });
    // The order in which events are found does not matter. Many pairs are quickest read in a row.
    if (tuning::pairs_per_body * bodies.size() >= world_.pairs.size()) {
        pool_.for_each(
            world_.pairs.size(), tuning::pairs_per_task, [&](std::size_t index, int thread) {
                if (world_.covers[index] == Cover::whole) return;
                const Pair& pair = world_.pairs[index];
                if (pair.in_use && (islands_.is_in_hand(pair.a) || islands_.is_in_hand(pair.b)))
                    predict_if_near(static_cast<PairIndex>(index), found_[thread].events);
            });
    } else {
        pool_.for_each(bodies.size(), tuning::bodies_per_task, [&](std::size_t place, int thread) {
            predict_pairs(bodies[place], found_[thread].events);
        });
    }
    schedule_found();
}

void Predictor::predict_for_sleepers() {
    for (const BodyIndex index : world_.driven) {
        if (!world_.bodies[index].path.driven->sweeps()) continue;
        for (const Edge edge : world_.bodies[index].edges) {
            if (!world_.bodies[edge.other].is_awake()) predict_pair(edge.pair, found_[0].events);
        }
    }
    schedule_found();
}

/// A pair with both its bodies in hand belongs to the earlier.
void Predictor::predict_pairs(BodyIndex index, std::vector<Event>& events) {
    for (const Edge edge : world_.bodies[index].edges) {
        if (world_.covers[edge.pair] != Cover::whole &&
            !(islands_.is_in_hand(edge.other) && edge.other < index))
            predict_if_near(edge.pair, events);
    }
}

void Predictor::predict_if_near(PairIndex index, std::vector<Event>& events) {
    Pair& pair = world_.pairs[index];
    if (!queue_.is_empty()) ++pair.stamp;
    const auto reach_of = [&](BodyIndex body) {
        return islands_.is_in_hand(body)
                   ? reaches_[body]
                   : Reach::on_path(world_.bodies[body], clock_.now, clock_.end);
    };
    const Reach a = reach_of(pair.a);
    const Reach b = reach_of(pair.b);
    const double narrowing = std::max(0.0, pair.narrowing(b.move - a.move)) + a.slack + b.slack;
    if (pair.lasting || world_.covers[index] == Cover::part || least_gap(pair, a, b) <= narrowing)
        predict_pair(index, events);
}

void Predictor::predict_pair(PairIndex index, std::vector<Event>& events) {
    Pair& pair = world_.pairs[index];
    if (!world_.bodies[pair.a].is_awake() && !world_.bodies[pair.b].is_under_way()) return;
    if (const std::optional<Touchdown> touch = time_of_impact(world_, pair, clock_.now, clock_.end))
        events.push_back(
            {touch->time, Event::Type::touch, pair.a, pair.b, index, pair.stamp, touch->normal});
}

[[gnu::flatten]] void Predictor::predict_shell(BodyIndex index, std::vector<Event>& events) const {
    if (broad_phase_.stays_inside(index, clock_.now, clock_.end)) return;
    const double time = broad_phase_.exit_time(index, clock_.now);
    if (time < clock_.end)
        events.push_back({time, Event::Type::shell, index, 0, 0, world_.bodies[index].stamp});
}

void Predictor::predict_stop(BodyIndex index, std::vector<Event>& events) const {
    const Body& body = world_.bodies[index];
    const double rest_speed = world_.scene->settings.rest_speed;
    const double drag = world_.scene->drag;
    if (rest_speed == 0 || drag == 0 || world_.gravity > 0 || body.island != no_island) return;
    const double ratio = std::max(1.0, length(body.path.from.velocity) / rest_speed);
    const double time = clock_.now + portable::log(ratio) / drag;
    if (time <= clock_.end) events.push_back({time, Event::Type::stop, index, 0, 0, body.stamp});
}

void Predictor::predict_island(IslandIndex index) {
    const Island& island = islands_[index];
    if (island.method == Island::Method::heap) predict_rows(index);
    if (island.method != Island::Method::unused && island.interval.until < clock_.end)
        schedule({island.interval.until, Event::Type::interval_end, island.bodies.front(), 0, index,
                  island.stamp});
}

void Predictor::predict_rows(IslandIndex index) {
    const Island& island = islands_[index];
    if (island.heap->rows().empty()) return;
    const double time = island.heap->rows().front().collision.time;
    schedule({time, Event::Type::heap_rows, island.bodies.front(), 0, index, island.stamp});
}

bool Predictor::renew_shell(BodyIndex index) {
    std::vector<Event>& events = found_[0].events;
    for (const PairIndex pair : broad_phase_.renew(index, clock_.now)) predict_pair(pair, events);
    predict_shell(index, events);
    schedule_found();
    return broad_phase_.exit_time(index, clock_.now) > clock_.now;
}

void Predictor::schedule_found() {
    for (Found& found : found_) {
        for (const Event& event : found.events) schedule(event);
        found.events.clear();
    }
}

bool Predictor::is_void(const Event& event) const {
    switch (event.type) {
        case Event::Type::touch: return event.stamp != world_.pairs[event.index].stamp;
        case Event::Type::shell:
        case Event::Type::stop: return event.stamp != world_.bodies[event.a].stamp;
        case Event::Type::heap_rows:
        case Event::Type::interval_end: return event.stamp != islands_[event.index].stamp;
        case Event::Type::drop: break;
    }
    return world_.bodies[event.a].role == Role::pocketed;
}

double Predictor::next_time() {
    queue_.weed([&](const Event& event) { return is_void(event); });
    while (!queue_.is_empty() && is_void(queue_.next())) queue_.pop();
    return queue_.is_empty() ? infinity : queue_.next().time;
}

}  // namespace carom::step
