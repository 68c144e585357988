#pragma once

#include <variant>
#include <vector>

#include "carom/math/vector.hpp"

/// Convex shapes as people describe them: centred on their origin, with their axis along local z
/// (x in 2D).
namespace carom::shapes {

struct Point {
    friend bool operator==(const Point&, const Point&) = default;
};

struct Sphere {
    double radius = 0;

    friend bool operator==(const Sphere&, const Sphere&) = default;
};

struct Box {
    Vec3 size;  ///< full edge lengths

    friend bool operator==(const Box&, const Box&) = default;
};

/// The convex hull of any points; flat, collinear and repeated ones are fine.
struct Hull {
    std::vector<Vec3> points;

    friend bool operator==(const Hull&, const Hull&) = default;
};

struct Capsule {
    double radius = 0;
    double length = 0;  ///< between the centres of its spheres

    friend bool operator==(const Capsule&, const Capsule&) = default;
};

/// The exact hull of two spheres.
struct TaperedCapsule {
    double lower_radius = 0;  ///< at -length/2
    double upper_radius = 0;  ///< at +length/2
    double length = 0;

    friend bool operator==(const TaperedCapsule&, const TaperedCapsule&) = default;
};

struct Cylinder {
    double radius = 0;
    double length = 0;

    friend bool operator==(const Cylinder&, const Cylinder&) = default;
};

struct Cone {
    double radius = 0;  ///< of the base, which is at -length/2
    double length = 0;

    friend bool operator==(const Cone&, const Cone&) = default;
};

struct Ellipsoid {
    Vec3 radii;

    friend bool operator==(const Ellipsoid&, const Ellipsoid&) = default;
};

}  // namespace carom::shapes

namespace carom {

using Shape =
    std::variant<shapes::Point, shapes::Sphere, shapes::Box, shapes::Hull, shapes::Capsule,
                 shapes::TaperedCapsule, shapes::Cylinder, shapes::Cone, shapes::Ellipsoid>;

}  // namespace carom
