#pragma once

#include "carom/render/layers/stage.hpp"

namespace carom::render {

/// Each label on its body or else beside it, and over no other label. One whose body is hidden, or
/// that finds no room, is left out. replay/labels.js does the same in the replay page.
[[nodiscard]] Marks draw_labels(const PageLayout& layout, const Stage& stage);

}  // namespace carom::render
