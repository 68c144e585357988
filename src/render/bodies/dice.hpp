#pragma once

#include "carom/render/bodies/body_style.hpp"

namespace carom::render {

/// The pips of a body that fills a cube, if its id, its label or the scene's name has the word
/// "die" or "dice"; otherwise none. 1, 2 and 3 are on +z, +x and +y, and opposite faces add up
/// to 7.
[[nodiscard]] std::vector<Facet> pips_of(const Scene& scene, BodyIndex body,
                                         std::string_view label);

}  // namespace carom::render
