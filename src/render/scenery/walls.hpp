#pragma once

#include "carom/render/scenery/scenery.hpp"

namespace carom::render {

void add_wall(const Wall& wall, const Setting& setting, Scenery& scenery);

/// Dashes along the edges of the bounds that no wall draws: those between periodic sides.
void add_seams(const Scene& scene, Scenery& scenery);

/// The drive that moves a wall's figure. An endless wall that slides along itself stays in the
/// picture, so there that part of its velocity is a belt's.
[[nodiscard]] std::shared_ptr<const Drive> drawn_drive(const Wall& wall);

}  // namespace carom::render
