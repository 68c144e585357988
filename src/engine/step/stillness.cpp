#include "carom/engine/step/stillness.hpp"

namespace carom::step {

bool has_stopped(const World& world, const Body& body) {
    const State& state = body.path.from;
    const double rest_speed = world.scene->drag > 0 ? world.scene->settings.rest_speed : 0;
    if (rest_speed > 0) return length(state.velocity) < rest_speed;
    return state.velocity == Vec3{} && state.spin == Vec3{};
}

bool Stillness::is_still(const World& world, BodyIndex index, double time, const Rule& rule) {
    const Body& body = world.bodies[index];
    if (world.gravity == 0) return has_stopped(world, body);

    const State& state = body.path.from;
    Spot& spot = spots_[index];
    const Quaternion turn = state.orientation * inverse(spot.orientation);
    const double angle_squared = 4 * length_squared({turn.x, turn.y, turn.z});
    const double size = body.kind->size;
    const bool strayed =
        length_squared(state.position - spot.position) > square(rule.stray * size) ||
        angle_squared > square(rule.stray);
    const bool counts_as_stopped = world.scene->settings.rest_speed > 0 && has_stopped(world, body);
    if (spot.since == infinity || (strayed && !counts_as_stopped)) {
        spot = {state.position, state.orientation, time};
    }
    return world.gravity * square(time - spot.since) >= square(rule.wait) * size;
}

}  // namespace carom::step
