#pragma once

#include <functional>
#include <span>
#include <string>

#include "carom/render/formats/raster.hpp"

namespace carom::render {

/// Throws InputError, which says what is missing, if this build lacks cgif.
void require_gif_library();

/// The bytes of a GIF that loops. Frame i is `paint(i)`, and shows for `seconds[i]`; all have the
/// same size.
[[nodiscard]] std::string gif_bytes(const std::function<Bitmap(std::size_t)>& paint,
                                    std::span<const double> seconds);

}  // namespace carom::render
