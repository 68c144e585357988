#pragma once

#include <string>
#include <vector>

#include "carom/model/expectation.hpp"
#include "carom/model/problem.hpp"
#include "carom/model/scene.hpp"

namespace carom {

/// For an id that the scene lacks: `did you mean "cue"?`, or a list of those that it has.
[[nodiscard]] std::string suggested_id(const std::string& id, const Scene& scene, bool may_be_wall);

/// What an `expect` block speaks of and the scene cannot have: an unknown id, a time before the
/// start, a key of the other dimension.
[[nodiscard]] std::vector<Problem> mismatches(const Expectation& expect, const Scene& scene);

}  // namespace carom
