#pragma once

#include "carom/render/drawing.hpp"

namespace carom::render {

/// Where the axes of a JPEG's pixels point once it is turned or mirrored as its EXIF tag
/// Orientation asks. Any other image, and one whose tag cannot be read, is not turned.
[[nodiscard]] Axes exif_turn(const Image& image);

/// The same, and the tag then asks for no turn.
[[nodiscard]] Axes take_exif_turn(Image& image);

}  // namespace carom::render
