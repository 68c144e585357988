#pragma once

#include "carom/render/page_layout.hpp"

namespace carom::render {

[[nodiscard]] inline Style second_run_line(const PageLayout& layout) {
    return {.stroke = rgb(layout.scenery().is_dark ? 0xff80e0 : 0xe0189c), .width = 1.2, .dash = 3};
}

/// The layout's overlay up to a time: its paths and its bodies in dashes, and a ring where it first
/// left the run under it.
void add_second_run(std::vector<Group>& groups, const PageLayout& layout, const Overlay& overlay,
                    double until);

}  // namespace carom::render
