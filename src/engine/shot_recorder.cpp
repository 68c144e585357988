#include "carom/engine/shot_recorder.hpp"

#include <algorithm>

namespace carom {

bool ShotRecorder::applies_to(const Scene& scene) {
    return std::ranges::any_of(scene.actions, [](const Action& action) {
        return std::holds_alternative<actions::Strike>(action.what);
    });
}

void ShotRecorder::on_action(const Action& action, const Snapshot& /*state*/) {
    if (const auto* strike = std::get_if<actions::Strike>(&action.what)) {
        shot_ = {.struck = strike->body};
        last_rail_.reset();
    }
}

/// Rails are taken before balls, so one that is met in the same impact as a ball comes before it:
/// driving a ball into the rail that it is frozen to is no rail after contact.
void ShotRecorder::on_impact(std::span<const Collision> collisions, const Snapshot& state) {
    if (!shot_.struck) return;
    for (const Collision& row : collisions) {
        if (row.kind == CollisionKind::pocket) shot_.pocketed.push_back(row.a);
        if (row.kind == CollisionKind::cushion || row.kind == CollisionKind::wall) {
            note_rail(row, state.scene());
        }
    }
    for (const Collision& row : collisions) {
        if (row.kind != CollisionKind::body) continue;
        if (row.a == shot_.struck) note_hit(row.b);
        if (row.b == shot_.struck) note_hit(row.a);
    }
}

void ShotRecorder::note_hit(BodyIndex ball) {
    if (std::ranges::count(shot_.balls_hit, ball) == 0) shot_.balls_hit.push_back(ball);
}

/// A ball that spin presses against a rail makes many small hops on it. They count as one cushion
/// as long as each lands within a radius of the one before.
void ShotRecorder::note_rail(const Collision& collision, const Scene& scene) {
    if (!shot_.balls_hit.empty()) shot_.rail_after_contact = true;
    if (collision.a != shot_.struck || shot_.balls_hit.size() >= 2) return;
    const bool is_hop =
        last_rail_ && scene.walls[last_rail_->b].id == scene.walls[collision.b].id &&
        length(collision.point - last_rail_->point) < scene.kind_of(collision.a).radius;
    if (!is_hop) ++shot_.cushions;
    last_rail_ = collision;
}

}  // namespace carom
