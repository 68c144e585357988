#pragma once

#include "carom/render/bodies/body_style.hpp"
#include "carom/render/camera.hpp"
#include "carom/render/run/recording.hpp"

namespace carom::render {

/// The part of space that a picture shows.
struct Framing {
    Box world_box;            ///< with a margin, so that floors reach beyond what stands on them
    Rectangle extent;         ///< as seen from the centre of `world_box`, in the scene's units
    bool is_cropped = false;  ///< bodies that fly far off after their last collision leave it
};

/// Frames the walls and all that was recorded.
[[nodiscard]] Framing frame_run(const Scene& scene, const Recording& recording,
                                const BodyStyles& styles, const View& view);

[[nodiscard]] Framing frame_region(const Box& region, const View& view);

}  // namespace carom::render
