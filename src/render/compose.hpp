#pragma once

#include "carom/render/page_layout.hpp"

namespace carom::render {

/// The whole run: where the bodies start and end, their paths and their collisions.
[[nodiscard]] Drawing draw_overview(const PageLayout& layout);

/// One frame, with the paths that lead up to it. In a still picture arrows show the velocities.
[[nodiscard]] Drawing draw_instant(const PageLayout& layout, const Frame& frame);

}  // namespace carom::render
