#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "carom/geometry/convex.hpp"
#include "carom/model/scene.hpp"

namespace carom::step {

/// A `bowl` is a circle wall: it holds bodies inside. A `segment` is a piece of a polyline.
enum class Form : std::uint8_t { ball, solid, plane, segment, bowl, pocket };

/// All that is constant about a body or a piece of wall, worked out once. Vectors and tensors are
/// in the shape's own axes.
struct Kind {
    Form form = Form::ball;
    bool wobbles = false;     ///< its moments of inertia differ, so its spin changes in free flight
    double inverse_mass = 0;  ///< 0 if it cannot move
    double mass = 0;
    double radius = 0;        ///< of the sphere about the centre of mass that holds it
    double swing_radius = 0;  ///< turning by a radian moves its surface at most this; 0 for a ball
    double rounding = 0;      ///< the shape is a core grown by this; a ball's core is its centre
    double size = infinity;   ///< the length that tolerances are shares of; never 0
    double thickness = 0;     ///< a lower bound on its width in any direction
    Vec3 center;              ///< of mass, from the shape's origin
    Material material;

    Mat3 inertia;
    Mat3 inverse_inertia;
    Mat3 inverse_inertia_root;  ///< C, where C C^T is the inverse inertia

    std::optional<Convex> convex;  ///< of a solid or a segment

    const Wall* wall = nullptr;
    WallIndex wall_index = 0;
    Vec3 place;  ///< a point of a plane; the middle of any other piece of wall
    Vec3 axis;   ///< a plane's normal; from a segment's middle to its end
};

/// Replaces `kinds` with the scene's own, in their order, and then one for each piece of wall.
void list_kinds(const Scene& scene, std::vector<Kind>& kinds);

}  // namespace carom::step
