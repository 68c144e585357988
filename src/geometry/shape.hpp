#pragma once

#include <variant>
#include <vector>

#include "carom/math/vector.hpp"

/// Convex shapes as people describe them: centred on their origin, with their axis along local z
/// (x in 2D).
namespace carom::shapes {

struct Point {};

struct Sphere {
    double radius = 0;
};

struct Box {
    Vec3 size;  ///< full edge lengths
};

/// The convex hull of any points; flat, collinear and repeated ones are fine.
struct Hull {
    std::vector<Vec3> points;
};

struct Capsule {
    double radius = 0;
    double length = 0;  ///< between the centres of its spheres
};

/// The exact hull of two spheres.
struct TaperedCapsule {
    double lower_radius = 0;  ///< at -length/2
    double upper_radius = 0;  ///< at +length/2
    double length = 0;
};

struct Cylinder {
    double radius = 0;
    double length = 0;
};

struct Cone {
    double radius = 0;  ///< of the base, which is at -length/2
    double length = 0;
};

struct Ellipsoid {
    Vec3 radii;
};

}  // namespace carom::shapes

namespace carom {

using Shape =
    std::variant<shapes::Point, shapes::Sphere, shapes::Box, shapes::Hull, shapes::Capsule,
                 shapes::TaperedCapsule, shapes::Cylinder, shapes::Cone, shapes::Ellipsoid>;

}  // namespace carom
