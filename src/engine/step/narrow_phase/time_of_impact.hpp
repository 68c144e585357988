#pragma once

#include <optional>

#include "carom/engine/step/world/world.hpp"

namespace carom::step {

/// The closing speed that is only noise, in a pair whose speeds add up to `speeds`.
///
/// Prediction must not see as closing what an impact law has left. The law's threshold follows the
/// fastest body of the cluster before the impact, which may have been far faster than these are.
/// Setting two slow bodies to rest can add twice as much again.
[[nodiscard]] inline double speed_noise(const World& world, const Pair& pair, double speeds) {
    const double share = world.has_solid(pair) ? tuning::solver_noise : tuning::flight_noise;
    const double by_gravity = world.gravity * world.scene->settings.timestep;
    return std::max(share * (speeds + by_gravity), 4 * std::max(world.bodies[pair.a].passed_speed,
                                                                world.bodies[pair.b].passed_speed));
}

struct Touchdown {
    double time = 0;
    Vec3 normal;  ///< there or just before, which tells the sides of a thin shape apart
};

/// By conservative advancement: when, between `now` and `end`, a pair on its present paths next
/// touches while closing. For a lasting contact that has just been planned, when the next of its
/// watched points lands.
///
/// It may leave a new measurement in the pair, and changes nothing else.
[[nodiscard]] std::optional<Touchdown> time_of_impact(const World& world, Pair& pair, double now,
                                                      double end);

/// Whether a pair's gap at `now` is at most `widest`. Its bodies need not be settled.
[[nodiscard]] bool touches_at(const World& world, Pair& pair, double now, double widest);

}  // namespace carom::step
