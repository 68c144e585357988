#pragma once

#include <optional>

#include "carom/geometry/shape.hpp"
#include "carom/io/json/input.hpp"

namespace carom {

/// A shape object, with its sizes checked. A hull's `file` is read from beside the input.
[[nodiscard]] std::optional<Shape> read_shape(const Input& input);

}  // namespace carom
