#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "carom/io/scenario/override.hpp"
#include "carom/io/scenario/source_map.hpp"
#include "carom/io/text_source.hpp"
#include "carom/model/scenario.hpp"
#include "carom/model/scene.hpp"

namespace carom {

/// A scenario that is ready to run.
struct LoadedScenario {
    Scene scene;
    std::optional<Expectation> expect;
    std::vector<std::string> files;  ///< the scenario's own and every other that was read
    SourceMap source;                ///< gives a place to problems found later, as in `expect`
};

/// Reads the file ("-" is standard input), applies the overrides in order and builds the scene.
/// Throws InputError with every problem found, each with its file, line, column and path.
[[nodiscard]] LoadedScenario load_scenario(const std::string& path,
                                           std::span<const Override> overrides = {});

}  // namespace carom
