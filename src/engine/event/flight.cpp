#include "carom/engine/event/flight.hpp"

#include <algorithm>

#include "carom/model/assembly/walls.hpp"

namespace carom::event {
namespace {

/// In radii. A ball that comes down on the rail is off the table this far above it, so that
/// rounding cannot make it bounce first; and it has left a pocket's circle this far outside.
constexpr double rail_margin = 1e-6;

/// When a centre that moves evenly, seen from above, leaves a circle; infinity if it never does.
double time_to_leave(const walls::Pocket& circle, const BallPath& path, double margin) {
    const Vec3 offset = horizontal(path.position - circle.center);
    const Vec3 velocity = horizontal(path.velocity);
    const double speed_squared = length_squared(velocity);
    const double discriminant =
        speed_squared * square(circle.radius + margin) - square(cross(offset, velocity).z);
    if (discriminant <= 0) return infinity;
    const double time = (std::sqrt(discriminant) - dot(offset, velocity)) / speed_squared;
    return time >= 0 ? time : infinity;
}

}  // namespace

void Flight::reset(const Scene& scene) {
    scene_ = scene.balls_fly() ? &scene : nullptr;
    pockets_.clear();
    if (!scene.table) return;
    gravity_ = length(scene.gravity);
    slate_ = {scene.table->cloth, gravity_};
    for (WallIndex index = 0; scene_ != nullptr && index < scene.walls.size(); ++index) {
        const Wall& wall = scene.walls[index];
        if (wall.source == WallSource::cloth) {
            cloth_ = index;
        } else if (wall.source == WallSource::off_table) {
            off_table_ = index;
        } else if (wall.is_pocket()) {
            pockets_.push_back(index);
        }
    }
}

double Flight::time_to_fall(const BallPath& path, double height) const {
    const double drop = path.position.z - height;
    const double rising = path.velocity.z;
    const double arriving = std::sqrt(std::max(square(rising) + 2 * gravity_ * drop, 0.0));
    // Each form of the root adds two positive terms.
    if (rising >= 0) return (rising + arriving) / gravity_;
    return std::max(0.0, 2 * drop / (arriving - rising));
}

/// A pocket takes a ball that comes down to the cloth's level inside its circle, and its back
/// stops one that would fly out of the circle below the top of the rail.
Phase Flight::phase_of(double radius, Vec3 position, Vec3 velocity) const {
    const BallPath path{position, velocity, scene_->gravity};
    const auto is_over_table = [&](double time) {
        return assembly::is_on_table(*scene_, path.position_after(time));
    };
    Phase phase{path.acceleration, time_to_fall(path, radius), Motion::flying, cloth_};
    const Vec3 landing = path.position_after(phase.duration);
    if (!is_over_table(phase.duration)) phase.ends_on = off_table_;

    const double rail = scene_->table->cushion.height + radius * (1 + rail_margin);
    const double at_rail = std::min(time_to_fall(path, rail), phase.duration);
    if (!is_over_table(at_rail)) phase = {path.acceleration, at_rail, Motion::flying, off_table_};

    for (const WallIndex index : pockets_) {
        const auto& circle = std::get<walls::Pocket>(scene_->walls[index].shape);
        if (phase.ends_on == cloth_ &&
            length_squared(horizontal(landing - circle.center)) <= square(circle.radius)) {
            phase.ends_on = index;
        }
        const double leaving = time_to_leave(circle, path, rail_margin * radius);
        if (leaving < phase.duration && path.position_after(leaving).z < rail &&
            !is_over_table(leaving)) {
            phase = {path.acceleration, leaving, Motion::flying, index};
        }
    }
    return phase;
}

}  // namespace carom::event
