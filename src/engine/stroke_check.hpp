#pragma once

#include <string>
#include <vector>

#include "carom/engine/observer.hpp"

namespace carom {

/// Warns of a stroke on a table, just played, that no player could have played, or that the
/// table's model cannot follow.
void warn_of_stroke(const actions::Strike& strike, const Snapshot& state,
                    std::vector<std::string>& warnings);

}  // namespace carom
