#pragma once

#include "carom/render/depth_buffer.hpp"
#include "carom/render/scenery/scenery.hpp"

/// The scenery as a camera sees it, a time `t` after the start. replay/scenery.js does the same in
/// the replay page.
namespace carom::render {

struct SceneryMarks {
    Marks behind;  ///< the bodies
    Marks glass;   ///< behind them too, but over their shadows
    Marks in_front;
};

/// `bodies` has the depths of the bodies. It is null where they lie flat.
[[nodiscard]] SceneryMarks draw_scenery(const Scenery& scenery, const Camera& camera, double t,
                                        const DepthBuffer* bodies);

/// Dashed outlines of where the walls started that have since moved.
[[nodiscard]] Marks draw_starts_of_walls(const Scenery& scenery, const Camera& camera, double t);

/// Absent unless the camera looks down on one.
[[nodiscard]] std::optional<Floor> floor_in_view(const Scenery& scenery, const Camera& camera,
                                                 double t);

}  // namespace carom::render
