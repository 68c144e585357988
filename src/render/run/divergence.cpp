#include "carom/render/run/divergence.hpp"

#include <algorithm>

#include "carom/io/text/spelling.hpp"
#include "carom/render/digits.hpp"

namespace carom::render {
namespace {

/// In radii: about the least that shows in a picture, and above the noise of a tracking camera.
constexpr double default_tolerance = 0.1;

}  // namespace

/// In order of time, and the second first where both have rows.
void DivergenceFinder::play(Playback& first, Playback& second, double until) {
    while (first.has_more(until) || second.has_more(until)) {
        if (second.has_more(until) &&
            (!first.has_more(until) || second.next_time() <= first.next_time())) {
            second.step();
            note_rows_of_second();
        } else {
            first.step();
            note_rows_of_first();
        }
    }
}

std::string DivergenceFinder::note() const {
    if (!has_compared_) return "the two trajectories share no body at any time";
    if (!divergence_) return "the two trajectories do not diverge";
    const auto& [time, id, first, second] = *divergence_;
    return "the trajectories first diverge at t = " + significant(time, 6) + ", where " +
           in_quotes(id) + " is off by " + significant(length(second - first), 3);
}

void DivergenceFinder::note_rows_of_second() {
    if (divergence_) return;
    const auto& [time, rows] = second_.instant();
    for (const auto& [body, state] : rows)
        pairs_[second_.scene().bodies.ids[body]].pending.push_back({time, state.position});
}

void DivergenceFinder::note_rows_of_first() {
    const auto& [time, rows] = first_.instant();
    for (const auto& [body, state] : rows) {
        auto& [latest, pending] = pairs_[first_.scene().bodies.ids[body]];
        const Row row{time, state.position, state.velocity};
        for (const Row& other : pending) {
            if (latest || other.time == time) compare(body, latest.value_or(row), row, other);
        }
        pending.clear();
        latest = row;
    }
}

/// Between two rows the first is taken to be on their chord. If its velocity changes by dv, in one
/// impact or steadily, then at the share s of their interval T it is within |dv| T s (1 - s) of
/// that, and so much more is allowed.
void DivergenceFinder::compare(BodyIndex body, const Row& before, const Row& after,
                               const Row& other) {
    const Scene& scene = first_.scene();
    const double interval = after.time - before.time;
    const double share = interval > 0 ? (other.time - before.time) / interval : 1;
    const Vec3 place =
        after.position - (1 - share) * scene.space.shortest(after.position - before.position);
    const double doubt = length(after.velocity - before.velocity) * interval * share * (1 - share);

    Vec3 offset = scene.space.shortest(other.position - place);
    if (scene.dimensions() != second_.scene().dimensions()) offset.z = 0;
    has_compared_ = true;
    const double tolerance = tolerance_.value_or(default_tolerance * scene.kind_of(body).radius);
    if (length(offset) <= tolerance + doubt) return;
    if (!divergence_ || other.time < divergence_->time)
        divergence_ = {other.time, scene.bodies.ids[body], place, place + offset};
}

RecordingPlan plan_like(RecordingPlan plan, const SavedRun& first, const SavedRun& second) {
    for (std::vector<BodyIndex>* bodies : {&plan.bodies, &plan.traced}) {
        std::vector<BodyIndex> same;
        for (const BodyIndex body : *bodies) {
            if (const auto found = second.trajectory().find(first.scene().bodies.ids[body]))
                same.push_back(*found);
        }
        std::ranges::sort(same);
        *bodies = std::move(same);
    }
    plan.marked.clear();
    plan.contacts = false;
    if (second.trajectory().makes_balls()) plan.first_newcomer = second.scene().body_count();
    return plan;
}

Overlay overlay_of(Recording recording, const SavedRun& second, const Recording& under,
                   const SavedRun& first) {
    constexpr std::size_t no_slot = SIZE_MAX;
    std::vector<std::size_t> slots;
    for (const BodyIndex body : recording.bodies) {
        const auto same = first.trajectory().find(second.scene().bodies.ids[body]);
        const bool moves = same && !first.scene().kind_of(*same).is_static;
        slots.push_back(moves ? under.slot_of(*same).value_or(no_slot) : no_slot);
    }
    const auto renumber = [&slots](auto& items, const auto& slot_in) {
        for (auto& item : items) slot_in(item) = slots[slot_in(item)];
        std::erase_if(items, [&](auto& item) { return slot_in(item) == no_slot; });
    };
    const auto own_slot = [](auto& item) -> auto& { return item.slot; };
    for (Frame& frame : recording.frames) {
        renumber(frame.bodies, own_slot);
        std::sort(frame.bodies.begin(), frame.bodies.end(),
                  [](const Sighting& a, const Sighting& b) { return a.slot < b.slot; });
    }
    renumber(recording.tracks, own_slot);
    renumber(
        recording.changes, [](auto& change) -> auto& { return change.body.slot; });
    return {second.trajectory().name(), std::move(recording.frames), std::move(recording.tracks),
            std::move(recording.changes)};
}

}  // namespace carom::render
