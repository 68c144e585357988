#pragma once

#include <optional>
#include <vector>

#include "carom/model/scene.hpp"
#include "carom/render/bodies/painter.hpp"
#include "carom/render/camera.hpp"

namespace carom::render {

/// All of a picture that never moves.
struct Scenery {
    Marks behind;    ///< the bodies
    Marks in_front;  ///< the near edges of a box
    std::optional<Floor> floor;
    bool is_dark = false;  ///< what is drawn on it needs light ink
};

/// `world_box` is the part of space to show: endless walls are drawn as far as they are in it. The
/// bounds of a flat game are drawn as its table.
[[nodiscard]] Scenery draw_scenery(const Scene& scene, const Box& world_box, const Camera& camera,
                                   bool is_game);

/// The corners of the plane walls as `draw_scenery` draws them, but for those seen edge-on.
[[nodiscard]] std::vector<Vec3> plane_corners(const Scene& scene, const Box& world_box,
                                              const View& view);

/// The largest of 1, 2 and 5 times a power of ten that does not exceed `most`.
[[nodiscard]] double round_length(double most);

[[nodiscard]] inline std::array<Vec3, 8> corners_of(const Box& box) {
    std::array<Vec3, 8> corners;
    for (int i = 0; i < 8; ++i) {
        for (int axis = 0; axis < 3; ++axis) {
            corners[i][axis] = ((i >> axis & 1) != 0 ? box.max : box.min)[axis];
        }
    }
    return corners;
}

}  // namespace carom::render
