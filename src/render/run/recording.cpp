#include "carom/render/run/recording.hpp"

#include <algorithm>

#include "carom/engine/totals.hpp"
#include "carom/model/solid.hpp"
#include "carom/render/digits.hpp"

namespace carom::render {
namespace {

/// In radii: under half a page unit even where one body fills the page.
constexpr double track_tolerance = 0.002;

std::optional<std::size_t> place_among(const std::vector<BodyIndex>& ascending, BodyIndex body) {
    const auto found = std::lower_bound(ascending.begin(), ascending.end(), body);
    if (found == ascending.end() || *found != body) return {};
    return found - ascending.begin();
}

}  // namespace

Vec3 center_of(const BodyKind& kind, const BodyState& state) {
    return kind.is_ball() ? state.position
                          : state.position + rotate(state.orientation, kind.solid->center);
}

std::optional<std::size_t> Recording::slot_of(BodyIndex body) const {
    return place_among(bodies, body);
}

template <typename Item, typename Make>
void Recorder::Decimator::offer(std::vector<Item>& items, std::size_t most, const Make& make) {
    if (seen++ % stride != 0) return;
    items.push_back(make());
    if (items.size() <= most) return;
    for (std::size_t i = 2; i < items.size(); i += 2) items[i / 2] = std::move(items[i]);
    items.resize((items.size() + 1) / 2);
    stride *= 2;
}

Recorder::Recorder(RecordingPlan plan) : plan_(std::move(plan)) {
    recording_.bodies = plan_.bodies;
}

Interests Recorder::interests() const {
    const bool traces = !plan_.traced.empty();
    return {.frames = traces || plan_.max_frames > 0,
            .impacts = traces || !plan_.marked.empty(),
            .motion_changes = traces,
            .ball_orientations = plan_.turning_balls};
}

Frame Recorder::frame_of(const Snapshot& state) const {
    Frame frame{state.time(), totals_of(state).kinetic};
    frame.states.reserve(plan_.bodies.size());
    for (const BodyIndex body : plan_.bodies) frame.states.push_back(state.body(body));
    return frame;
}

TrackFitter::Sample Recorder::sample_of(BodyIndex body, const Snapshot& state) const {
    const Scene& scene = state.scene();
    const BodyState now = state.body(body);
    return {state.time(),
            center_of(scene.kind_of(body), now) + product_by_axis(now.wraps, scene.space.period),
            plan_.curves ? std::optional(now.velocity) : std::nullopt};
}

TrackFitter* Recorder::fitter_of(BodyIndex body) {
    const auto place = place_among(plan_.traced, body);
    return place && *place < fitters_.size() && !tracks_end_ ? &fitters_[*place] : nullptr;
}

void Recorder::follow(BodyIndex body, const Snapshot& state, bool corner) {
    TrackFitter* fitter = fitter_of(body);
    if (fitter == nullptr) return;
    arcs_ -= fitter->size();
    if (corner) {
        fitter->turn(sample_of(body, state));
    } else {
        fitter->extend(sample_of(body, state));
    }
    arcs_ += fitter->size();
    if (arcs_ + fitters_.size() >= plan_.max_arcs) tracks_end_ = state.time();
}

void Recorder::on_start(const Snapshot& state) {
    for (const BodyIndex body : plan_.traced) {
        fitters_.emplace_back(sample_of(body, state),
                              track_tolerance * state.scene().kind_of(body).radius);
    }
    if (plan_.max_frames == 0) recording_.frames.push_back(frame_of(state));
}

void Recorder::on_frame(const Snapshot& state) {
    for (const BodyIndex body : plan_.traced) follow(body, state, false);
    if (plan_.max_frames == 0) return;
    // One place is left for the end.
    frames_.offer(recording_.frames, plan_.max_frames - 1, [&] { return frame_of(state); });
}

void Recorder::on_impact(std::span<const Collision> collisions, const Snapshot& state) {
    for (const Collision& collision : collisions) {
        const BodyIndex other = collision.kind == CollisionKind::body ? collision.b : collision.a;
        follow(collision.a, state, true);
        follow(other, state, true);
        if (!place_among(plan_.marked, collision.a) && !place_among(plan_.marked, other)) continue;
        collisions_.offer(recording_.collisions, plan_.max_collisions, [&] {
            return RecordedCollision{collision, state.body(collision.a).position,
                                     state.body(other).position};
        });
    }
}

void Recorder::on_action(const Action& action, const Snapshot& state) {
    const auto* set = std::get_if<actions::Set>(&action.what);
    for (const BodyIndex body : plan_.traced) {
        const bool is_carried = set != nullptr && set->body == body && set->position;
        if (!is_carried) {
            follow(body, state, true);
        } else if (TrackFitter* fitter = fitter_of(body)) {
            fitter->restart(sample_of(body, state));
        }
    }
}

void Recorder::on_motion_change(BodyIndex body, const Snapshot& state) {
    follow(body, state, true);
}

void Recorder::finish_tracks(const Snapshot& state) {
    const Space& space = state.scene().space;
    for (std::size_t i = 0; i < fitters_.size(); ++i) {
        follow(plan_.traced[i], state, true);
        std::vector<Arc> arcs = fitters_[i].finish();
        if (space.repeats()) {
            const std::size_t most = plan_.max_arcs / fitters_.size();
            arcs = wrap_arcs(arcs, space, most);
            if (arcs.size() == most) {
                tracks_end_ = std::min(tracks_end_.value_or(state.time()), arcs.back().end);
            }
        }
        recording_.tracks.push_back({*recording_.slot_of(plan_.traced[i]), std::move(arcs)});
    }
}

void Recorder::on_end(const Summary& /*summary*/, const Snapshot& state) {
    finish_tracks(state);
    std::vector<Frame>& frames = recording_.frames;
    if (!frames.empty() && frames.back().time == state.time()) frames.pop_back();
    frames.push_back(frame_of(state));
    write_notes();
}

void Recorder::write_notes() {
    const auto note_thinning = [this](const Decimator& decimator, const char* what) {
        if (decimator.stride == 1) return;
        recording_.notes.push_back("thinned to 1 in " + count_text(decimator.stride) + " of " +
                                   count_text(decimator.seen) + ' ' + what);
    };
    note_thinning(frames_, "frames");
    note_thinning(collisions_, "collisions");
    if (tracks_end_) {
        recording_.notes.push_back("paths end at t = " + significant(*tracks_end_, 6) +
                                   ", where their " + count_text(plan_.max_arcs) +
                                   " pieces run out");
    }
}

}  // namespace carom::render
