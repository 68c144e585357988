#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "carom/geometry/mesh_shape.hpp"
#include "carom/geometry/pose.hpp"
#include "carom/math/vector.hpp"
#include "carom/model/drive.hpp"
#include "carom/model/material.hpp"
#include "carom/model/orientation_spec.hpp"
#include "carom/model/vector_spec.hpp"

// Walls as a Scenario writes them.
namespace carom {

struct PlaneSpec {
    VectorSpec point;
    VectorSpec normal;
};

struct PolylineSpec {
    std::vector<VectorSpec> points;
    bool closed = false;
};

struct CircleSpec {
    VectorSpec center;
    std::optional<double> radius;
};

struct PocketSpec {
    VectorSpec center;
    std::optional<double> radius;
};

struct SinkSpec {
    VectorSpec point;
    VectorSpec normal;
};

struct ArcSpec {
    VectorSpec center;
    std::optional<double> radius;
    std::optional<double> from_deg;
    std::optional<double> to_deg;
};

struct MeshSpec {
    shapes::Mesh mesh;
    VectorSpec position;
    std::optional<OrientationSpec> orientation;
    VectorSpec scale;  ///< a lone number scales every axis
};

using WallTypeSpec =
    std::variant<PlaneSpec, PolylineSpec, CircleSpec, PocketSpec, SinkSpec, ArcSpec, MeshSpec>;

struct WallSpec {
    std::string id;  ///< if empty: wall0, wall1, ... by index
    WallTypeSpec type;
    std::optional<double> restitution;
    std::optional<Friction> friction;
    std::optional<double> rolling_friction;
    std::optional<double> spinning_friction;
    const RestitutionCurve* restitution_curve = nullptr;  ///< see `set_restitution`
    std::string material{};
    std::optional<MotionSpec> motion{};
    VectorSpec surface_velocity{};
    std::optional<double> temperature{};
};

}  // namespace carom

// Walls as a Scene holds them.
namespace carom::walls {

struct Plane {
    Vec3 point;
    Vec3 normal;  ///< towards the bodies; a unit vector in a Scene
};

/// Has no thickness, is solid from both sides, and stands upright without end in 3D.
struct Polyline {
    std::vector<Vec3> points;
    bool closed = false;
};

/// Holds bodies inside it. A sphere in 3D.
struct Circle {
    Vec3 center;
    double radius = 0;
};

/// Takes a body whose centre enters it. A sphere in 3D, but measured on the cloth on a table.
struct Pocket {
    Vec3 center;
    double radius = 0;
};

/// An upright cylinder that keeps balls out: the rounded tip of a pocket's jaw. Tables only.
struct Jaw {
    Vec3 center;
    double radius = 0;
};

/// A pocket in the form of a half space: it takes a body whose centre crosses it.
struct Sink {
    Vec3 point;
    Vec3 normal;  ///< towards the bodies; a unit vector in a Scene
};

/// Part of a circle, from +x towards +y. Like a polyline it has no thickness, is solid from both
/// sides, and stands upright without end in 3D.
struct Arc {
    Vec3 center;  ///< with z = 0
    double radius = 0;
    double from = 0;   ///< in radians
    double sweep = 0;  ///< above 0, and at most 2 pi

    /// The same, as written, and as unit vectors, which are exact at right angles.
    std::array<double, 2> ends_deg{};
    std::array<Vec3, 2> end_directions{};

    /// `to_deg` must be above `from_deg`, by at most 360.
    [[nodiscard]] static Arc between(Vec3 center, double radius, double from_deg, double to_deg);

    /// A whole circle has no ends that could be hit.
    [[nodiscard]] bool is_whole() const;
    [[nodiscard]] std::array<Vec3, 2> ends() const;

    /// Whether the ray from the centre in this direction, of any length, meets it, seen from above.
    [[nodiscard]] bool holds(Vec3 direction) const;

    /// The point of it, with z = 0, that is nearest to `point`, seen from above.
    [[nodiscard]] Vec3 nearest_to(Vec3 point) const;
};

/// Triangles without thickness, solid from both sides.
struct Mesh {
    std::shared_ptr<const TriangleMesh> mesh;  ///< scaled, in its own frame
    Pose pose;
    Quaternion orientation;  ///< the rotation of `pose`
};

}  // namespace carom::walls

namespace carom {

using WallShape = std::variant<walls::Plane, walls::Polyline, walls::Circle, walls::Pocket,
                               walls::Jaw, walls::Sink, walls::Arc, walls::Mesh>;

/// The part of the scenario that a wall comes from. A table's walls are its cushions and pockets.
/// A `full` table has two more, which only name where a flight ends: the plane of the `cloth`, and
/// a pocket of no size for what goes `off_table`. They have no colliders.
enum class WallSource : std::uint8_t { listed, bounds, table, cloth, off_table };

using WallIndex = std::uint32_t;

struct Wall {
    std::string id;  ///< the pieces of one cushion share theirs
    WallShape shape;
    WallSource source = WallSource::listed;
    std::optional<double> restitution;
    std::optional<Friction> friction;
    std::optional<double> rolling_friction;
    std::optional<double> spinning_friction;
    const RestitutionCurve* restitution_curve = nullptr;  ///< see `set_restitution`
    const NamedMaterial* named = nullptr;
    std::shared_ptr<const Drive> drive{};  ///< null unless it moves or its surface slides
    std::optional<double> temperature{};

    /// Where it is a time `t` after the start.
    [[nodiscard]] WallShape shape_at(double t) const;

    [[nodiscard]] bool moves() const { return drive != nullptr && drive->moves(); }
    [[nodiscard]] bool is_sink() const { return std::holds_alternative<walls::Sink>(shape); }

    /// Whether it takes bodies: a sink does too.
    [[nodiscard]] bool is_pocket() const {
        return std::holds_alternative<walls::Pocket>(shape) || is_sink();
    }
    [[nodiscard]] bool is_nominal() const {
        return source == WallSource::cloth || source == WallSource::off_table;
    }
    [[nodiscard]] bool is_cushion() const { return source == WallSource::table && !is_pocket(); }

    [[nodiscard]] WallMaterial material() const {
        WallMaterial given = given_material(*this);
        given.named = named;
        return given;
    }
    [[nodiscard]] Material against(const Material& body) const {
        return pair_material(body, material());
    }
};

}  // namespace carom
