#pragma once

#include <string>

#include "carom/render/page_layout.hpp"

namespace carom::render {

/// One HTML file that replays the recording offline, at first at `speed`. Its source is in replay/.
[[nodiscard]] std::string replay_page(const PageLayout& layout, double speed);

}  // namespace carom::render
