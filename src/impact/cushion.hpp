#pragma once

#include "carom/math/vector.hpp"
#include "carom/model/table.hpp"

namespace carom {

/// From the centre of a ball on the cloth to the nose of a cushion that lies along `normal`.
[[nodiscard]] Vec3 nose_direction(const Cushion& cushion, double radius, Vec3 normal);

/// Bounces a ball on the cloth off a cushion, by the table's cushion model, and returns the impulse
/// per unit mass along the normal of the nose. `normal` is level, a unit vector, and points into
/// the cushion.
///
/// A ball that is not moving into the cushion is left alone. Otherwise it never gains energy, its
/// velocity stays level, and it is never left moving into the cushion.
double bounce_off_cushion(const Table& table, double radius, Vec3 normal, Vec3& velocity,
                          Vec3& spin);

}  // namespace carom
