#pragma once

#include <functional>
#include <string_view>

#include "carom/engine/observer.hpp"

namespace carom {

/// Writes the end of a run as a scenario that runs on from there, a piece at a time.
void write_final_state(const Summary& summary, const Snapshot& state,
                       const std::function<void(std::string_view)>& write);

}  // namespace carom
