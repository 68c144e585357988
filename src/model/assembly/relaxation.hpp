#pragma once

#include "carom/model/assembly/draft.hpp"

namespace carom::assembly {

/// Pushes the bodies of one layout, within `region`, until none overlaps anything. False if they
/// jam first.
[[nodiscard]] bool spread_out(Draft& draft, const LayoutBodies& bodies, const Box& region);

/// Pushes overlapping bodies apart in inverse proportion to their masses, and out of the walls.
/// If they jam first, overlaps remain.
void separate(Draft& draft);

}  // namespace carom::assembly
