#pragma once

#include <map>

#include "carom/render/camera.hpp"
#include "carom/render/run/recording.hpp"

namespace carom::render {

/// Where a body that has dropped is drawn, with its pocket as at the start.
struct PocketPlace {
    Vec3 position;
    double size = 1;  ///< as a share of its own
};

/// By slot and pocket.
using PocketPlaces = std::map<std::pair<std::size_t, WallIndex>, PocketPlace>;

/// Lays the bodies that share a pocket side by side, smaller if they need to be, so that none hides
/// another. Each has one place for the whole run.
[[nodiscard]] PocketPlaces place_in_pockets(const Scene& scene, const Recording& recording,
                                            const View& view);

}  // namespace carom::render
