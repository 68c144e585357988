#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "carom/model/scene.hpp"
#include "carom/model/solid.hpp"

/// The shapes that contacts are found between. A body's are in its own frame, and a wall's in the
/// world's, as they are at the start.
namespace carom::colliders {

/// About the origin of its body.
struct Ball {
    double radius = 0;
};

/// A straight piece of a polyline: no thickness, solid from both sides, upright without end in 3D.
/// It knows the points next to its ends (Box2D's ghost vertices), so that a body can slide over a
/// joint without catching on it.
struct Segment {
    Vec3 from;
    Vec3 to;
    std::optional<Vec3> before;  ///< absent at the start of an open polyline
    std::optional<Vec3> after;   ///< absent at its end
};

// These are in one piece as they stand.
using carom::ConvexPart;
using walls::Arc;
using walls::Circle;
using walls::Jaw;
using walls::Mesh;
using walls::Plane;
using walls::Pocket;
using walls::Sink;

}  // namespace carom::colliders

namespace carom {

using ColliderShape =
    std::variant<colliders::Ball, colliders::ConvexPart, colliders::Plane, colliders::Segment,
                 colliders::Circle, colliders::Jaw, colliders::Pocket, colliders::Sink,
                 colliders::Arc, colliders::Mesh>;

struct ColliderOwner {
    enum class Type : std::uint8_t { body_kind, wall };

    Type type = Type::wall;
    std::uint32_t index = 0;  ///< into Scene::kinds, since like bodies share colliders, or ::walls

    friend bool operator==(const ColliderOwner&, const ColliderOwner&) = default;
};

/// One piece of a body or of a wall, with a single shape.
struct Collider {
    ColliderShape shape;
    ColliderOwner owner;
    ColliderMaterial material;     ///< for `pair_material`
    const Drive* drive = nullptr;  ///< its owner's, if that has one
};

/// Appends the colliders of all the scene's walls: by wall, and in order along each.
void add_wall_colliders(const Scene& scene, std::vector<Collider>& colliders);

/// Appends the colliders that each body of `scene.kinds[kind]` carries.
void add_body_colliders(const Scene& scene, std::uint32_t kind, std::vector<Collider>& colliders);

/// Whether all the space behind its surface is solid, as behind a plane.
[[nodiscard]] bool is_one_sided(const ColliderShape& shape);

/// For the cases of a visitor of walls' colliders that only a body can have.
[[noreturn]] void not_of_a_wall();

}  // namespace carom
