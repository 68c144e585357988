#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "carom/engine/step/world/path.hpp"

namespace carom::step {

using PairIndex = std::uint32_t;
using IslandIndex = std::uint32_t;

inline constexpr IslandIndex no_island = std::numeric_limits<IslandIndex>::max();

enum class Role : std::uint8_t {
    fixed,     ///< a static body or a piece of wall, which may be driven
    pocketed,  ///< or waiting in a source
    asleep,
    awake,
};

/// One of a body's pairs, and the body on its other side.
struct Edge {
    PairIndex pair;
    BodyIndex other;
};

/// A body or a piece of wall. Times count from the start of the current step. Many loops read only
/// its first cache line.
struct alignas(64) Body {
    const BodyProperties* properties = nullptr;
    Role role = Role::fixed;
    bool in_heap = false;  ///< it is moved in substeps; this stays set while the heap sleeps
    IslandIndex island = no_island;
    std::uint32_t slot = 0;   ///< its place in the solver that holds it
    std::uint32_t stamp = 0;  ///< changes with its path, which voids its events
    std::uint64_t visit = 0;  ///< the last search that reached it

    // Islands come and go, so their bodies carry shares of what they remember.
    double debt = 0;         ///< work beyond the allowance; see islands/workload.hpp
    double effort = 1;       ///< multiplies a heap's substeps
    double recoverable = 0;  ///< energy that a heap's springs have taken and may give back

    /// How far turning can have moved its surface since the run began, and how fast that grows.
    double turn_travel = 0;
    double turn_speed = 0;

    std::vector<Edge> edges;          ///< not kept for a fixed one, unless it is driven
    double planned_until = infinity;  ///< when its island's forces run out
    Mat3 rotation = identity;         ///< at the start of the path
    Path path;
    double passed_speed = 0;  ///< the closing speed that the law let pass in its last impact

    // Up to the start of the path.
    double kinetic_integral = 0;  ///< periodic runs only
    double lost_to_drag = 0;

    [[nodiscard]] bool moves() const { return role != Role::fixed; }
    [[nodiscard]] bool is_awake() const { return role == Role::awake; }
    [[nodiscard]] bool is_driven() const { return path.driven != nullptr; }

    /// Whether its path goes anywhere, be it free or driven.
    [[nodiscard]] bool is_under_way() const { return is_awake() || is_driven(); }

    [[nodiscard]] double turn_travel_at(double time) const {
        return turn_travel + turn_speed * (time - path.start);
    }

    /// A bound on the speed of any point of a settled body.
    [[nodiscard]] double surface_speed() const {
        return length(path.from.velocity) + properties->turn_radius * length(path.from.spin);
    }

    /// The inverse inertia of a settled body in the world's axes.
    [[nodiscard]] Mat3 inverse_inertia() const {
        const Mat3& own = properties->inverse_inertia;
        return properties->wobbles ? rotation * own * transpose(rotation) : own;
    }

    [[nodiscard]] double kinetic_energy() const {
        const State& state = path.from;
        const Vec3 spin = properties->wobbles ? transpose_times(rotation, state.spin) : state.spin;
        return (properties->mass * length_squared(state.velocity) +
                dot(spin, properties->inertia * spin)) /
               2;
    }
};

}  // namespace carom::step
