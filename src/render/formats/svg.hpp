#pragma once

#include <string>

#include "carom/render/drawing.hpp"

namespace carom::render {

/// In base 64 a larger image would pass libxml2's limit of ten million bytes for an attribute.
inline constexpr std::size_t max_svg_image_bytes = 7'000'000;

/// A whole SVG document, which refers to nothing outside itself. `zoom` is pixels per page unit.
[[nodiscard]] std::string svg_text(const Drawing& drawing, double zoom = 1);

}  // namespace carom::render
