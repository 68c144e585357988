#pragma once

#include <span>

#include "carom/model/problem.hpp"
#include "carom/model/scene.hpp"

namespace carom {

/// What a solver throws when moving walls leave bodies no room. `bodies` holds those that are
/// caught and any static ones that press on them. Either list may have repeats, in any order.
[[nodiscard]] RunError crushed(const Scene& scene, std::span<const BodyIndex> bodies,
                               std::span<const WallIndex> walls, double time);

}  // namespace carom
