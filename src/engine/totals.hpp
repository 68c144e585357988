#pragma once

#include <cstdint>

#include "carom/engine/observer.hpp"

namespace carom {

[[nodiscard]] Totals totals_of(const Snapshot& state);

/// One body's share of `Totals::energy`, which is none if it is static or not in play.
[[nodiscard]] double energy_of(const Scene& scene, BodyIndex body, const BodyState& state);

[[nodiscard]] double kinetic_energy_of(const Scene& scene, BodyIndex body, const BodyState& state);

/// A hash of the time and of every body's position, velocity, spin and, unless it is a ball,
/// orientation.
[[nodiscard]] std::uint64_t digest_of(const Snapshot& state);

}  // namespace carom
