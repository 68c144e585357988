#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "carom/render/formats/raster.hpp"

namespace carom::render {

/// A few colours that stand for all those of an animation.
class Palette {
public:
    /// Chooses at most `size` colours, 255 or fewer, from those of the samples.
    Palette(std::span<const Bitmap> samples, std::size_t size);

    /// Red, green and blue of each colour in turn.
    [[nodiscard]] std::vector<std::uint8_t> channels() const;

    /// The nearest colour for each pixel. There is no dithering, which would make still parts of an
    /// animation shimmer and spoil its compression.
    [[nodiscard]] std::vector<std::uint8_t> indices(const Bitmap& bitmap);

private:
    [[nodiscard]] std::uint8_t nearest(std::uint32_t color) const;

    std::vector<std::uint32_t> colors_;
    std::vector<std::uint8_t> known_;  ///< by colour: 1 + its nearest, or 0 if not yet looked up
};

}  // namespace carom::render
