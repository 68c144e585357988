#pragma once

#include <optional>

#include "carom/model/collider.hpp"

// Distances between the bodies of a scene, and to its walls. No solver uses this code.
namespace carom::assembly {

struct Overlap {
    double depth = 0;  ///< negative where there is a gap
    Vec3 normal;       ///< the direction in which the first body would get clear
};

/// False where `pairs` lets the two pass through each other.
[[nodiscard]] bool collide(const NamedMaterial* a, const NamedMaterial* b);

/// Two bodies that do not collide are never near. Exact if the gap is below `reach`; otherwise the
/// depth is just no more than -`reach`.
[[nodiscard]] Overlap overlap_of(const Scene& scene, BodyIndex body, BodyIndex other,
                                 double reach = 0);

/// The same, for one collider of a wall, whatever its material.
[[nodiscard]] Overlap wall_overlap(const Scene& scene, BodyIndex body, const ColliderShape& shape,
                                   double reach);

/// The deepest overlap that counts as touching, for bodies of these radii at this position.
[[nodiscard]] double allowed_overlap(double radius, double other_radius, Vec3 position);

/// The centre of the sphere that holds a body.
[[nodiscard]] Vec3 center_of(const Scene& scene, BodyIndex body);

/// A point of the body itself, which the centre of a ring is not.
[[nodiscard]] Vec3 point_within(const Scene& scene, BodyIndex body);

/// The box that a body takes up, relative to its position.
[[nodiscard]] Box extent_of(const BodyKind& kind, Quaternion orientation);

/// The positions at which a body lies within a region, if there are any.
[[nodiscard]] std::optional<Box> room_for(const Scene& scene, BodyIndex body, const Box& region);

/// Whether `wall` is a pocket or a sink that takes a body whose centre is at this position.
[[nodiscard]] bool takes(const Scene& scene, const WallShape& wall, Vec3 position);

}  // namespace carom::assembly
