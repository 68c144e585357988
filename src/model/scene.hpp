#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "carom/geometry/space.hpp"
#include "carom/model/action.hpp"
#include "carom/model/body.hpp"
#include "carom/model/body_ids.hpp"
#include "carom/model/settings.hpp"
#include "carom/model/source.hpp"
#include "carom/model/table.hpp"
#include "carom/model/wall.hpp"

namespace carom {

struct Box {
    Vec3 min;
    Vec3 max;
};

/// The bodies at the start, one array to a quantity. What most scenes lack stays empty, so that a
/// ball of a large gas costs 52 bytes here.
struct Bodies {
    std::vector<std::uint32_t> kinds;  ///< into Scene::kinds
    std::vector<Vec3> positions;
    std::vector<Vec3> velocities;
    std::vector<Vec3> spins;                 ///< empty if no body spins
    std::vector<Quaternion> orientations;    ///< empty if no body is turned
    std::vector<std::uint32_t> appearances;  ///< into Scene::appearances; empty if none has one
    std::map<BodyIndex, WallIndex> pocketed;
    BodyIds ids;
};

/// A scenario with its layouts built and every value checked. It is constant during a run.
struct Scene {
    std::string name;
    std::string description;
    Settings settings;
    Space space;
    std::optional<Box> bounds;
    Vec3 gravity;
    double drag = 0;
    std::optional<Table> table;
    std::vector<Wall> walls;  ///< the listed ones, and those of the bounds and the table
    std::vector<BodyKind> kinds;
    std::vector<Appearance> appearances;
    Bodies bodies;
    std::vector<Action> actions;        ///< in the order in which they happen
    std::vector<std::string> warnings;  ///< about input that is allowed but doubtful
    std::vector<Source> sources{};      ///< in the order of their bodies

    /// What `named` points at in materials and walls. Copies of a scene share it. Null if empty.
    std::shared_ptr<const std::vector<NamedMaterial>> materials{};

    [[nodiscard]] int dimensions() const { return space.dimensions; }

    /// The number of axes along which bodies move.
    [[nodiscard]] int free_axes() const { return table ? 2 : space.dimensions; }

    /// Whether balls can leave the cloth of a table.
    [[nodiscard]] bool balls_fly() const { return table && table->model == TableModel::full; }

    /// Whether contacts between balls are springs that act in real time.
    [[nodiscard]] bool has_real_stiffness() const {
        return settings.impact == ImpactLaw::hertz &&
               std::ranges::any_of(kinds, [](const BodyKind& kind) {
                   return !kind.is_static && !kind.elasticity.is_rigid();
               });
    }

    [[nodiscard]] BodyIndex body_count() const {
        return static_cast<BodyIndex>(bodies.kinds.size());
    }
    [[nodiscard]] const BodyKind& kind_of(BodyIndex body) const {
        return kinds[bodies.kinds[body]];
    }

    /// Whether `pairs` lets any two materials pass through each other.
    [[nodiscard]] bool has_ghost_pairs() const;

    /// Whether any wall or body moves by its `motion`, or has a `surface_velocity`.
    [[nodiscard]] bool has_drives() const;

    [[nodiscard]] bool has_thermal_walls() const;
    [[nodiscard]] bool has_sinks() const;

    /// Null for a body that is there from the start.
    [[nodiscard]] const Source* source_of(BodyIndex body) const {
        const auto source = std::ranges::upper_bound(sources, body, {}, &Source::end);
        return source != sources.end() && source->holds(body) ? &*source : nullptr;
    }

    /// A source's body is waiting, and still.
    [[nodiscard]] BodyState initial_state(BodyIndex body) const;

    /// The same, but a source's body is as it will appear, save for its place in a region.
    [[nodiscard]] BodyState entry_state(BodyIndex body) const;

    /// A static body a time `t` after the start, where its drive, if it has one, has taken it.
    [[nodiscard]] BodyState driven_state(BodyIndex body, double t) const;
};

}  // namespace carom
