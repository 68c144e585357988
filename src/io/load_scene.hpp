#pragma once

#include <string>
#include <vector>

#include "carom/model/scene.hpp"

namespace carom {

/// Reads a scenario file and builds its scene. Each of `changes` is a PATH=JSON as `--set` takes
/// it. Throws InputError with every problem found.
[[nodiscard]] Scene load_scene(const std::string& path,
                               const std::vector<std::string>& changes = {});

}  // namespace carom
