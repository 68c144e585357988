#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "carom/io/json/input.hpp"
#include "carom/io/scenario/override.hpp"
#include "carom/io/scenario/source_map.hpp"
#include "carom/io/text/text_source.hpp"
#include "carom/model/scenario.hpp"
#include "carom/model/scene.hpp"

namespace carom {

inline constexpr std::uint64_t max_scenario_bytes = std::uint64_t{16} << 30;

/// A scenario that is ready to run.
struct LoadedScenario {
    Scene scene;
    std::optional<Expectation> expect;
    std::vector<std::string> files;  ///< the scenario's own and every other that was read
    SourceMap source;                ///< gives a place to problems found later, as in `expect`
};

/// `run` and `render` pass over a scenario's `expect` block.
enum class ExpectBlock : std::uint8_t { ignore, read };

/// Reads the file ("-" is standard input), applies the overrides in order and builds the scene.
/// Throws InputError with every problem found, each with its file, line, column and path.
[[nodiscard]] LoadedScenario load_scenario(const std::string& path,
                                           std::span<const Override> overrides = {},
                                           ExpectBlock expect = ExpectBlock::ignore);

/// A scenario that has been read but not built: the first half of `load_scenario`.
struct ScenarioFile {
    Scenario scenario;
    SourceMap source;
    Reading reading;  ///< its problems are reported by `build_scenario`, together with the scene's
};

/// Throws InputError only if the text is not JSON, or is past a limit.
[[nodiscard]] ScenarioFile read_scenario(TextSource& text, std::span<const Override> overrides = {},
                                         ExpectBlock expect = ExpectBlock::ignore);

/// The second half of `load_scenario`.
[[nodiscard]] LoadedScenario build_scenario(ScenarioFile file);

/// Problems are noted in `reading`. `destination`, if given, gets the path as messages spell it.
void apply_override(const Override& change, Scenario& scenario, Reading& reading,
                    std::string* destination = nullptr);

/// Notes a shape that was read with the wrong number of dimensions, which a Scenario cannot tell.
void note_mixed_shapes(const Scenario& scenario, Reading& reading);

/// The JSON Schema (draft 7) of a scenario.
[[nodiscard]] std::string scenario_schema();

}  // namespace carom
