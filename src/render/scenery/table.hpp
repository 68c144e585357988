#pragma once

#include "carom/render/scenery/scenery.hpp"

namespace carom::render {

inline constexpr Color pocket_color = rgb(0x0d0e10);

/// The scene's table, with its cushions and pockets where the balls meet them.
[[nodiscard]] Scenery table_scenery(const Scene& scene, const Camera& camera);

/// The box that holds a table with its wooden frame.
[[nodiscard]] Box table_box(const Table& table);

/// Cloth and a frame for the bounds of a 2D game.
[[nodiscard]] Scenery flat_table_scenery(const Scene& scene, const Camera& camera);

}  // namespace carom::render
