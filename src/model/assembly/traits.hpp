#pragma once

#include "carom/model/assembly/checker.hpp"
#include "carom/model/scenario.hpp"

namespace carom::assembly {

struct Dimensions {
    int count = 2;
    KeyPath source;  ///< the key that settled it
};

[[nodiscard]] Dimensions find_dimensions(const Scenario& scenario);

/// What the choice of solver needs to know about the bodies and walls.
struct Traits {
    bool balls_only = true;
    bool lossy = false;            ///< something has friction or a restitution below 1
    bool resists_turning = false;  ///< something has rolling or spinning friction
    bool elastic = false;          ///< a body has a young_modulus
    bool has_mesh_wall = false;
    bool has_driven_wall = false;

    /// There is a belt, or something moves by its `motion` that is not a plane or a sink
    /// that only shifts.
    bool driven_past_pistons = false;
};

[[nodiscard]] Traits traits_of(const Scenario& scenario);

}  // namespace carom::assembly
