#pragma once

#include <string>
#include <vector>

#include "carom/geometry/shape.hpp"
#include "carom/model/problem.hpp"

namespace carom {

/// What keeps a compound, a polygon or a mesh, or any such part of it, from being a solid. `path`
/// leads to the shape. Its sizes and dimensions are not looked at, but must be finite.
[[nodiscard]] std::vector<Problem> faults_of_solid(const Shape& shape, const std::string& path);

}  // namespace carom
