#pragma once

#include "carom/render/page_layout.hpp"

namespace carom::render {

namespace forces {

inline constexpr Color ink = rgb(0xc2183c);
inline constexpr double widest = 7;  ///< in page units: the line of a frame's strongest force
inline constexpr double thinnest = 0.4;
inline constexpr double veil =
    0.55;  ///< the opacity of the paper that is laid over the bodies first

}  // namespace forces

[[nodiscard]] double strongest_force(const Frame& frame);

/// A line from each lasting contact to the centres of the bodies that it can move, as wide as its
/// force is strong. The lines join into the chains that carry a heap.
[[nodiscard]] Marks draw_forces(const PageLayout& layout, const Frame& frame);

}  // namespace carom::render
