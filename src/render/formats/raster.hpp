#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "carom/render/drawing.hpp"

namespace carom::render {

/// Pixels as 0xAARRGGBB, row by row from the top.
struct Bitmap {
    int width = 0;
    int height = 0;
    std::vector<std::uint32_t> pixels;
};

/// Paints drawings with cairo, and keeps fonts and images from one to the next.
class Rasterizer {
public:
    virtual ~Rasterizer() = default;

    /// `zoom` is pixels per page unit.
    [[nodiscard]] virtual Bitmap paint(const Drawing& drawing, double zoom) = 0;

    /// The bytes of a PNG file.
    [[nodiscard]] virtual std::string png(const Drawing& drawing, double zoom) = 0;
};

/// Throws InputError, which says what is missing, if this build or this machine lacks cairo.
[[nodiscard]] std::unique_ptr<Rasterizer> make_rasterizer();

}  // namespace carom::render
