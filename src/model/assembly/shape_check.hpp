#pragma once

#include "carom/geometry/shape.hpp"
#include "carom/model/assembly/checker.hpp"

namespace carom::assembly {

/// Checks that a body can have this shape. `path` leads to the body.
void check_shape(Checker& check, const Shape& shape, int dimensions, const KeyPath& path);

}  // namespace carom::assembly
