#pragma once

#include <functional>
#include <string_view>

#include "carom/model/scene.hpp"

namespace carom {

/// Writes a scene as a scenario that leaves nothing for its reader to work out: every body listed
/// with its own shape and material, vectors as lists of numbers, and defaults filled in.
void write_flat_scenario(const Scene& scene, const std::function<void(std::string_view)>& write);

}  // namespace carom
