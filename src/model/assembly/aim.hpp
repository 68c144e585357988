#pragma once

#include "carom/model/assembly/draft.hpp"

namespace carom::assembly {

/// Checks how the strike at `path` is aimed, and fills in that part of `strike`.
void set_aim(Draft& draft, const StrikeSpec& spec, const KeyPath& path, actions::Strike& strike);

}  // namespace carom::assembly
