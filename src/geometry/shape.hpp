#pragma once

#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "carom/geometry/mesh_shape.hpp"
#include "carom/math/rotation.hpp"
#include "carom/math/vector.hpp"

/// Shapes as people describe them. Those given by their sizes are centred on their origin, with
/// their axis along local z (x in 2D).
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

/// A simple outline in the xy plane, in either winding.
struct Polygon {
    std::vector<Vec3> points;

    friend bool operator==(const Polygon&, const Polygon&) = default;
};

struct Turn {
    Vec3 axis;
    double angle_deg = 0;

    friend bool operator==(const Turn&, const Turn&) = default;
};

/// Neither an axis nor a quaternion need be of unit length.
using Orientation = std::variant<Quaternion, Turn>;

struct Part;

/// The solid within a closed mesh, which is placed in the shape's frame as a part is.
struct MeshSolid {
    MeshSolid() = default;
    MeshSolid(Mesh closed) : mesh(std::move(closed)) {}

    Mesh mesh;
    Vec3 position;
    std::optional<Orientation> orientation;
    Vec3 scale{1, 1, 1};

    /// A part that is placed as the mesh is. Its shape is a point.
    [[nodiscard]] Part placement() const;

    friend bool operator==(const MeshSolid&, const MeshSolid&) = default;
};

/// Shapes that are fixed to one another.
struct Compound {
    std::vector<Part> parts;
};

bool operator==(const Compound& a, const Compound& b);

}  // namespace carom::shapes

namespace carom {

using Shape = std::variant<shapes::Point, shapes::Sphere, shapes::Box, shapes::Hull,
                           shapes::Capsule, shapes::TaperedCapsule, shapes::Cylinder, shapes::Cone,
                           shapes::Ellipsoid, shapes::Compound, shapes::Polygon, shapes::MeshSolid>;

/// A shape within a compound: scaled, turned about its origin, then moved.
struct shapes::Part {
    Shape shape;
    Vec3 position;
    std::optional<Orientation> orientation;
    std::optional<double> angle_deg;  ///< about z, in place of an orientation
    Vec3 scale{1, 1, 1};              ///< a negative factor mirrors
    std::optional<double> density;    ///< absent: that of what it is part of

    [[nodiscard]] Quaternion rotation() const;

    friend bool operator==(const Part&, const Part&) = default;
};

/// By its type: all are but a compound, a polygon and a mesh.
[[nodiscard]] bool is_convex(const Shape& shape);

/// Whether it is a compound of which some part, at any depth, has a density.
[[nodiscard]] bool has_part_densities(const Shape& shape);

}  // namespace carom
