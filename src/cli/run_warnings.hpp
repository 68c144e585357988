#pragma once

#include <string>
#include <vector>

#include "carom/engine/summary.hpp"
#include "carom/model/scene.hpp"

namespace carom::cli {

/// One line for each way in which a run fell short of its model, with what would help.
[[nodiscard]] std::vector<std::string> warnings_of_run(const Scene& scene, const Summary& summary);

}  // namespace carom::cli
