#pragma once

#include "carom/render/stage.hpp"

namespace carom::render {

/// The whole run: where the bodies start and end, their paths and their collisions.
[[nodiscard]] Drawing draw_overview(const Stage& stage);

/// One frame, with the paths that lead up to it. In a still picture arrows show the velocities.
[[nodiscard]] Drawing draw_instant(const Stage& stage, const Frame& frame);

}  // namespace carom::render
