#pragma once

#include <cstdint>
#include <span>

#include "carom/impact/resolver.hpp"
#include "carom/math/random.hpp"

/// A wall with a temperature: a ball that meets it forgets its velocity, and leaves as if it had
/// come through the wall from a gas at that temperature. Boltzmann's constant is 1. The wall turns
/// no ball, so spin is kept, and its restitution and friction play no part.
namespace carom {

/// A draw from the flux-weighted Maxwell law, relative to the wall. With s^2 = T / m, the speed v
/// along the normal has the density (v / s^2) exp(-v^2 / (2 s^2)), since fast balls cross a surface
/// more often than slow ones; each component along the wall is normal with deviation s.
[[nodiscard]] Vec3 thermal_velocity(Vec3 normal_towards_ball, double mass, double temperature,
                                    int dimensions, Random& random);

/// The random numbers for one meeting of a ball and a wall, at a time of the scenario. They depend
/// on no other meeting, and so on no order or thread. The time counts to 32 bits only, so that a
/// resumed run or the other solver, whose times differ by rounding, nearly always draws the same.
[[nodiscard]] Random thermal_random(std::uint64_t seed, std::uint32_t body, std::uint32_t wall,
                                    double time);

/// A contact of a Cluster whose `b` is such a wall.
struct ThermalContact {
    std::uint32_t contact = 0;
    double temperature = 0;
    Random random;
    bool is_due =
        false;  ///< the ball leaves even if it is not closing, as when it lies on the wall
};

/// `resolver.resolve` for a cluster with such contacts. The law acts on the others; then each ball
/// that is closing on such a wall takes its new velocity, and so on in turn. The change of energy
/// at these walls is `work`.
ImpactOutcome resolve_with_thermal_walls(ImpactResolver& resolver, Cluster& cluster,
                                         const ImpactRules& rules, std::span<ThermalContact> walls,
                                         int dimensions);

}  // namespace carom
