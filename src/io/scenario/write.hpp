#pragma once

#include <string>

#include "carom/io/json/json.hpp"
#include "carom/model/scenario.hpp"

namespace carom {

/// All that a scenario says, as a document. Changes to single bodies of its layouts, for which a
/// file has no key, stand under "overrides".
[[nodiscard]] Json scenario_json(const Scenario& scenario);

/// A file that gives the same run from any folder. If the scenario changes single bodies of its
/// layouts, or takes bodies, shapes or images from other files, its bodies are listed one by one.
/// Throws InputError if it is not valid.
[[nodiscard]] std::string scenario_text(const Scenario& scenario, bool reads_other_files);

}  // namespace carom
