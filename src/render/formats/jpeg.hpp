#pragma once

#include "carom/render/formats/raster.hpp"

namespace carom::render {

/// Throws InputError if the image is damaged, or this build lacks libjpeg-turbo.
[[nodiscard]] Bitmap decode_jpeg(const Image& image);

}  // namespace carom::render
