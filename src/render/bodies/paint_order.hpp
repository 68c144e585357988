#pragma once

#include <functional>
#include <vector>

#include "carom/render/depth_buffer.hpp"

namespace carom::render {

/// How to paint opaque things one over another, so that the nearest shows everywhere.
struct PaintOrder {
    /// No order suits things that pierce each other, or hide each other in a ring. One of them is
    /// then painted again at the end, where it shows.
    struct Patch {
        std::uint32_t item = 0;
        Path region;
    };

    std::vector<std::uint32_t> items;  ///< each after those that it hides a part of
    std::vector<Patch> patches;
    std::vector<bool> shows;  ///< by item: whether it is the nearest at any pixel
};

/// Draws `count` items into the empty buffer. Those that hide nothing of each other keep their
/// order.
[[nodiscard]] PaintOrder paint_order(std::uint32_t count,
                                     const std::function<Relief(std::uint32_t)>& relief_of,
                                     DepthBuffer& buffer);

}  // namespace carom::render
