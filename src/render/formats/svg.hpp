#pragma once

#include <string>

#include "carom/render/drawing.hpp"

namespace carom::render {

/// A whole SVG document, which refers to nothing outside itself. `zoom` is pixels per page unit.
[[nodiscard]] std::string svg_text(const Drawing& drawing, double zoom = 1);

}  // namespace carom::render
