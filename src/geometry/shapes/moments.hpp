#pragma once

#include "carom/geometry/mass.hpp"
#include "carom/geometry/shapes/core.hpp"

namespace carom {

[[nodiscard]] MassProperties mass_of(const Polytope& polytope, int dimensions);

/// In 2D the spindle has balls for ends, and its map takes the xz plane to the xy plane.
[[nodiscard]] MassProperties mass_of(const cores::Spindle& spindle, int dimensions);

}  // namespace carom
