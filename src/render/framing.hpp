#pragma once

#include "carom/render/bodies/look.hpp"
#include "carom/render/camera.hpp"
#include "carom/render/run/recording.hpp"

namespace carom::render {

/// The part of space that a picture shows.
struct Framing {
    Box room;                 ///< with a margin, so that floors reach beyond what stands on them
    Rectangle extent;         ///< as seen from the room's centre, in the scene's units
    bool is_cropped = false;  ///< bodies that fly far off after their last collision leave it
};

/// Frames the walls and all that was recorded.
[[nodiscard]] Framing frame_run(const Scene& scene, const Recording& recording, const Cast& cast,
                                const View& view);

[[nodiscard]] Framing frame_region(const Box& region, const View& view);

}  // namespace carom::render
