#include "carom/engine/step/islands/sleep.hpp"

#include "carom/model/contact.hpp"

namespace carom::step {
namespace {

bool touches_driven(const World& world, const Body& body) {
    return !world.driven.empty() && std::ranges::any_of(body.edges, [&](Edge edge) {
        const Pair& pair = world.pairs[edge.pair];
        return world.bodies[edge.other].is_driven() && !pair.is_pocket &&
               (pair.lasting || world.least_gap(pair) <= pair.slop());
    });
}

}  // namespace

bool has_stopped(const World& world, const Body& body) {
    const State& state = body.path.from;
    const double rest_speed = world.scene->drag > 0 ? world.scene->settings.rest_speed : 0;
    if (rest_speed > 0) return length(state.velocity) < rest_speed;
    return state.velocity == Vec3{} && state.spin == Vec3{};
}

bool Sleep::is_still(const World& world, BodyIndex index, double time,
                     const tuning::Stillness& rule) {
    const Body& body = world.bodies[index];
    if (touches_driven(world, body)) {
        disturb(index);
        return false;
    }
    if (world.gravity == 0) return has_stopped(world, body);

    const State& state = body.path.from;
    Watch& watch = watches_[index];
    if (watch.since == infinity) watch = {time, state.position, state.orientation};
    const double size = body.properties->size;
    const double waited = (time - watch.since) * std::sqrt(world.gravity / size);
    const Quaternion turn = state.orientation * inverse(watch.orientation);
    const Vec3 move = (state.position - watch.position) / size;
    const Vec3 angle = std::copysign(2.0, turn.w) * Vec3{turn.x, turn.y, turn.z};

    const double rounding = position_rounding * largest_magnitude(state.position) / size;
    const bool counts_as_stopped = world.scene->settings.rest_speed > 0 && has_stopped(world, body);
    const auto is_within = [&](Vec3 linear, Vec3 angular, double limit) {
        return std::max(length_squared(linear), length_squared(angular)) <=
               square(limit + rounding);
    };
    const bool is_slow =
        counts_as_stopped || is_within(move, angle, rule.speed * std::max(waited, 1.0));
    if (waited < 1) return watch.was_still && is_slow;

    const Vec3 velocity = move / waited;
    const Vec3 spin = angle / waited;
    const bool is_balanced =
        is_within(velocity - watch.velocity, spin - watch.spin, rule.acceleration * waited) ||
        (counts_as_stopped && length_squared(velocity) <= length_squared(watch.velocity) &&
         watch.velocity.x != infinity);
    watch = {time, state.position, state.orientation, velocity, spin, is_slow && is_balanced};
    return watch.was_still;
}

}  // namespace carom::step
