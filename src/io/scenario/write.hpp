#pragma once

#include <string>

#include "carom/io/json/json.hpp"
#include "carom/model/scenario.hpp"
#include "carom/model/scene.hpp"

namespace carom {

/// All that a scenario says, as a document. Changes to single bodies of its layouts, for which a
/// file has no key, stand under "overrides".
[[nodiscard]] Json scenario_json(const Scenario& scenario);

/// The scenario of a scene, with its bodies listed one by one and nothing taken from other files.
[[nodiscard]] Scenario listed_scenario(Scene scene);

/// A file that gives the same run from any folder. If the scenario changes single bodies of its
/// layouts, or takes bodies, shapes or images from other files, its bodies are listed one by one.
/// Throws InputError if it is not valid.
[[nodiscard]] std::string scenario_text(const Scenario& scenario, bool reads_other_files);

}  // namespace carom
