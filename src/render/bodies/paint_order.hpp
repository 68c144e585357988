#pragma once

#include <span>
#include <vector>

#include "carom/geometry/pose.hpp"
#include "carom/render/camera.hpp"

namespace carom::render {

/// The slots of `bodies`, each after all those that it hides a part of. `poses` are theirs.
[[nodiscard]] std::vector<std::size_t> paint_order(const Scene& scene,
                                                   std::span<const BodyIndex> bodies,
                                                   std::span<const Pose> poses, const View& view);

}  // namespace carom::render
