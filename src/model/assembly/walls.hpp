#pragma once

#include "carom/model/assembly/draft.hpp"

namespace carom::assembly {

/// The box with these corners, if they are sound and in order.
[[nodiscard]] std::optional<Box> check_box(Draft& draft, const VectorSpec& min,
                                           const VectorSpec& max, const KeyPath& path);

/// Adds the cushions and pockets of the scene's table to its walls.
void add_table_walls(Scene& scene);

/// Whether a point is over the cloth, the mouths of the pockets included.
[[nodiscard]] bool is_on_table(const Scene& scene, Vec3 point);

/// Whether a ball is there, or in the air above the level of the rails.
[[nodiscard]] bool is_over_table(const Scene& scene, Vec3 center, double radius);

/// The widest opening left between a pocket's facing and its circle, in metres. A ball must have
/// twice this radius.
inline constexpr double pocket_chink = 0.001;

/// How far from the sharp point of a jaw its rounding begins.
[[nodiscard]] double jaw_setback(const PocketShape& pocket);

}  // namespace carom::assembly
