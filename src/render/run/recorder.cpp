#include "carom/render/run/recorder.hpp"

#include <algorithm>

#include "carom/engine/totals.hpp"
#include "carom/model/overloaded.hpp"
#include "carom/render/digits.hpp"

namespace carom::render {
namespace {

/// In radii: under half a page unit even where one body fills the page.
constexpr double track_tolerance = 0.002;

/// A contact takes about half the room of a state.
std::size_t size_in_states(const Frame& frame) {
    return frame.bodies.size() + frame.contacts.size() / 2;
}

}  // namespace

bool has_contact_forces(const Scene& scene) {
    return !scene.table && (scene.settings.solver != SolverKind::step || scene.settings.continuous);
}

template <typename Item>
void Recorder::Decimator::halve(std::vector<Item>& items) {
    for (std::size_t i = 2; i < items.size(); i += 2) items[i / 2] = std::move(items[i]);
    items.resize((items.size() + 1) / 2);
    stride *= 2;
}

template <typename Item, typename Make>
void Recorder::Decimator::offer(std::vector<Item>& items, std::size_t most, const Make& make) {
    if (seen++ % stride != 0) return;
    items.push_back(make());
    if (items.size() > most) halve(items);
}

Recorder::Recorder(RecordingPlan plan) : plan_(std::move(plan)), tracings_(plan_.traced.size()) {
    recording_.bodies = plan_.bodies;
}

Interests Recorder::interests() const {
    const bool traces = !plan_.traced.empty();
    return {.frames = traces || plan_.max_frames > 0,
            .impacts = traces || !plan_.marked.empty(),
            .motion_changes = traces || plan_.max_changes > 0,
            .ball_orientations = plan_.turning_balls,
            .contact_forces = plan_.contacts};
}

void Recorder::admit_newcomers(const Scene& scene) {
    for (BodyIndex& body = plan_.first_newcomer; body < scene.body_count(); ++body) {
        if (recording_.bodies.size() >= plan_.max_bodies) continue;
        recording_.bodies.push_back(body);
        const bool is_traced = plan_.traced.size() < plan_.max_traced;
        if (is_traced || plan_.max_changes > 0) plan_.marked.push_back(body);
        if (!is_traced) continue;
        plan_.traced.push_back(body);
        tracings_.emplace_back();
    }
}

Frame Recorder::frame_of(const Snapshot& state) const {
    Frame frame{state.time(), totals_of(state).kinetic};
    for (std::size_t slot = 0; slot < recording_.bodies.size(); ++slot) {
        const BodyState now = state.body(recording_.bodies[slot]);
        if (is_present(state.scene(), now)) frame.bodies.push_back({slot, now});
    }
    if (!plan_.contacts) return frame;
    frame.contacts = state.contact_forces();
    std::erase_if(frame.contacts, [this](const ContactForce& contact) {
        return contact.force == Vec3{} || !recording_.slot_of(contact.a) ||
               (contact.kind == CollisionKind::body && !recording_.slot_of(contact.b));
    });
    std::stable_sort(frame.contacts.begin(), frame.contacts.end(), [](auto& x, auto& y) {
        return std::tie(x.a, x.kind, x.b) < std::tie(y.a, y.kind, y.b);
    });
    return frame;
}

/// A track ends at the impact in which a sink takes its body.
void Recorder::follow(BodyIndex body, const Snapshot& state, Joint joint) {
    const auto place = place_among(plan_.traced, body);
    if (!place || !has_started_ || tracks_end_) return;
    const Scene& scene = state.scene();
    const BodyState now = state.body(body);
    auto& [fitter, was_present] = tracings_[*place];
    const bool appears = !was_present;
    was_present = is_present(scene, now);
    if (!was_present && (appears || !now.pocket)) return;

    const TrackFitter::Sample sample{
        state.time(),
        center_of(scene.kind_of(body), now) + product_by_axis(now.wraps, scene.space.period),
        plan_.curves ? std::optional(now.velocity) : std::nullopt};
    if (!fitter) {
        fitter.emplace(sample, track_tolerance * scene.kind_of(body).radius);
        return;
    }
    arcs_ -= fitter->size();
    if (appears || joint == Joint::leap) {
        fitter->restart(sample);
    } else if (joint == Joint::corner) {
        fitter->turn(sample);
    } else {
        fitter->extend(sample);
    }
    arcs_ += fitter->size();
    if (arcs_ + tracings_.size() >= plan_.max_arcs) tracks_end_ = state.time();
}

void Recorder::note_change(BodyIndex body, const Snapshot& state, Joint joint) {
    follow(body, state, joint);
    const auto slot = recording_.slot_of(body);
    if (!slot || !has_started_ || plan_.max_changes == 0) return;
    if (++changes_ > plan_.max_changes) return recording_.changes.clear();
    recording_.changes.push_back({state.time(), {*slot, state.body(body)}, joint == Joint::leap});
}

void Recorder::note_milestone(const Milestone& milestone) {
    if (plan_.max_changes == 0) return;
    milestones_.offer(recording_.milestones, plan_.max_collisions, [&] { return milestone; });
}

void Recorder::note_energy(const Snapshot& state) {
    if (plan_.energy_times.empty() || !has_started_) return;
    recording_.energies.push_back({state.time(), totals_of(state).kinetic});
}

void Recorder::on_start(const Snapshot& state) {
    has_started_ = true;
    admit_newcomers(state.scene());
    for (const BodyIndex body : plan_.traced) follow(body, state, Joint::leap);
    if (plan_.max_frames == 0) recording_.frames.push_back(frame_of(state));
}

void Recorder::on_frame(const Snapshot& state) {
    admit_newcomers(state.scene());
    for (const BodyIndex body : plan_.traced) follow(body, state, Joint::smooth);
    if (plan_.max_frames == 0) return;
    std::vector<Frame>& frames = recording_.frames;
    const std::uint64_t stride = frames_.stride;
    frames_.offer(frames, plan_.max_frames - 1, [&] {  // one place is left for the end
        Frame frame = frame_of(state);
        states_ += size_in_states(frame);
        return frame;
    });
    if (frames_.stride == stride && states_ > plan_.max_states) frames_.halve(frames);
    if (frames_.stride == stride) return;
    states_ = 0;
    for (const Frame& frame : frames) states_ += size_in_states(frame);
}

double Recorder::next_moment() const {
    return moments_ < plan_.energy_times.size() ? plan_.energy_times[moments_] : infinity;
}

void Recorder::on_moment(const Snapshot& state) {
    ++moments_;
    note_energy(state);
}

void Recorder::on_impact(std::span<const Collision> collisions, const Snapshot& state) {
    admit_newcomers(state.scene());
    note_energy(state);
    for (const Collision& collision : collisions) {
        const BodyIndex other = collision.kind == CollisionKind::body ? collision.b : collision.a;
        if (collision.kind == CollisionKind::pocket) note_milestone({collision.time, collision});
        note_change(collision.a, state, Joint::corner);
        if (other != collision.a) note_change(other, state, Joint::corner);
        if (!place_among(plan_.marked, collision.a) && !place_among(plan_.marked, other)) continue;
        collisions_.offer(recording_.collisions, plan_.max_collisions, [&] {
            return RecordedCollision{collision, state.time(), state.body(collision.a),
                                     state.body(other)};
        });
    }
}

void Recorder::on_action(const Action& action, const Snapshot& state) {
    note_milestone({state.time(), action});
    note_energy(state);
    std::visit(
        Overloaded{
            [&](const actions::Strike& strike) { note_change(strike.body, state, Joint::corner); },
            [&](const actions::Set& set) {
                note_change(set.body, state, set.position ? Joint::leap : Joint::corner);
            },
            [&](const actions::ScaleSpeed& /*of every body*/) {
                for (const BodyIndex body : recording_.bodies)
                    note_change(body, state, Joint::corner);
            }},
        action.what);
}

void Recorder::on_entry(BodyIndex body, const Snapshot& state) {
    note_change(body, state, Joint::leap);
}

void Recorder::on_motion_change(BodyIndex body, const Snapshot& state) {
    admit_newcomers(state.scene());
    note_change(body, state, Joint::corner);
}

void Recorder::finish_tracks(const Snapshot& state) {
    const Space& space = state.scene().space;
    for (std::size_t i = 0; i < tracings_.size(); ++i) {
        follow(plan_.traced[i], state, Joint::corner);
        std::optional<TrackFitter>& fitter = tracings_[i].fitter;
        std::vector<Arc> arcs = fitter ? fitter->finish() : std::vector<Arc>{};
        if (space.repeats()) {
            const std::size_t most = plan_.max_arcs / tracings_.size();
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
    recording_.has_every_turn = changes_ <= plan_.max_changes;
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
    note_thinning(milestones_, "pockets and actions");
    if (tracks_end_) {
        recording_.notes.push_back("paths end at t = " + significant(*tracks_end_, 6) +
                                   ", where their " + count_text(plan_.max_arcs) +
                                   " pieces run out");
    }
}

}  // namespace carom::render
