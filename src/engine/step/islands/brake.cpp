#include "carom/engine/step/islands/brake.hpp"

#include <bit>
#include <utility>

namespace carom::step {
namespace {

double kinetic_energy_of(const World& world, std::span<const BodyIndex> bodies) {
    double sum = 0;
    for (const BodyIndex index : bodies) sum += world.bodies[index].kinetic_energy();
    return sum;
}

}  // namespace

Brake::Verdict Brake::watch(const World& world, std::span<const BodyIndex> awake, double time,
                            double lost) {
    // The classic mode is there to show what simple engines do, and they have no brake.
    const bool may_brake = !is_on_ && world.gravity > 0 && world.scene->settings.continuous;
    if (may_brake && is_stalled(world, awake, time, lost)) {
        is_on_ = true;
        return Verdict::brake;
    }
    if (!std::has_single_bit(++steps_) || steps_ < tuning::first_watched_step) return Verdict::wait;
    const double loss = lost - std::exchange(lost_when_doubled_, lost);
    if (steps_ == tuning::first_watched_step) return Verdict::wait;
    if (!is_on_ && steps_ < tuning::last_watched_step &&
        loss > tuning::least_loss * kinetic_energy_of(world, awake))
        return Verdict::wait;

    // A body that has escaped from others is stopped at last. But if it is all that the scene has,
    // the place where it stopped would be the whole result, and the brake's invention.
    if (!may_brake || world.body_count == 1) return Verdict::give_up;
    is_on_ = true;
    return Verdict::brake;
}

/// Whether, for a good while, the bodies have lost no energy and kept to ground that they know. One
/// that is on its way somewhere may yet hit something.
bool Brake::is_stalled(const World& world, std::span<const BodyIndex> awake, double time,
                       double lost) {
    if (tracks_.empty()) {
        double largest = 0;
        for (const Body& body : std::span(world.bodies).first(world.body_count)) {
            const Vec3 position = body.path.from.position;
            tracks_.push_back({position, {position, position}});
            if (body.moves()) largest = std::max(largest, body.properties->size);
        }
        fall_time_ = std::sqrt(largest / world.gravity);
        judged_at_ = time;
        lost_when_judged_ = lost;
        motion_ = 0;
        old_motion_ = infinity;
    }
    for (const BodyIndex index : awake) {
        Track& track = tracks_[index];
        const Body& body = world.bodies[index];
        const Vec3 position = body.path.from.position;
        if (body.in_heap) motion_ += body.kinetic_energy();
        track.way += length(position - std::exchange(track.position, position));
        track.ground = {min_by_axis(track.ground.min, position),
                        max_by_axis(track.ground.max, position)};
    }
    if (time - judged_at_ < tuning::watched_time * fall_time_) return false;

    judged_at_ = time;
    bool is_confined = true;
    for (const BodyIndex index : awake) {
        Track& track = tracks_[index];
        const Vec3 sides = track.ground.max - track.ground.min;
        const double extent = sides.x + sides.y + sides.z;
        const Body& body = world.bodies[index];
        const double room =
            tuning::new_ground * std::exchange(track.way, 0) +
            (body.in_heap ? tuning::heap_room : tuning::settling_room) * body.properties->size;
        is_confined &= extent - std::exchange(track.old_extent, extent) <= room;
    }
    const double loss = lost - std::exchange(lost_when_judged_, lost);
    const bool heap_goes_on = motion_ > tuning::stalled_heap * old_motion_;
    old_motion_ = motion_ > 0 ? std::exchange(motion_, 0) : infinity;
    return is_confined &&
           (heap_goes_on || loss < tuning::stalled_loss * kinetic_energy_of(world, awake));
}

/// Slowing every body by one factor leaves resting what rests, and rolling what rolls.
double Brake::slow(const World& world, Body& body) const {
    const double factor =
        1 / (1 + world.scene->settings.timestep / (tuning::brake_time * fall_time_));
    const double lost = (1 - factor * factor) * body.kinetic_energy();
    body.path.from.velocity *= factor;
    body.path.from.spin *= factor;
    return lost;
}

}  // namespace carom::step
