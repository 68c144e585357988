#pragma once

#include <optional>

#include "carom/geometry/queries/difference.hpp"

namespace carom {

/// The direct answer if one core is a cylinder and the other a segment or a point. A search closes
/// in on a rim only a bit at a time; this is several times faster, and exact.
///
/// It is empty for other cores, and in the degenerate poses where its answer fails its own check.
[[nodiscard]] std::optional<CoreSeparation> cylinder_and_segment(const Difference& difference);

}  // namespace carom
