#pragma once

#include "carom/render/page_layout.hpp"

namespace carom::render {

/// The marks that an overview turned out to have.
struct LegendEntries {
    bool starts = false;
    bool collisions = false;
};

/// What the marks mean and the time, in the footer. The line under it is for speeds, the forces of
/// this frame and a second run.
void add_legend(Marks& captions, const PageLayout& layout, const Frame& frame,
                const std::string& time, LegendEntries entries = {});

/// A four-pointed spark.
[[nodiscard]] Figure collision_mark(Point at, double size, bool on_dark);

[[nodiscard]] inline Style start_style(Color color) {
    return {color.faded(0.16), color.faded(0.8), 0.9};
}

}  // namespace carom::render
