#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "carom/math/vector.hpp"
#include "carom/model/material.hpp"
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

using WallTypeSpec = std::variant<PlaneSpec, PolylineSpec, CircleSpec, PocketSpec>;

struct WallSpec {
    std::string id;  ///< if empty: wall0, wall1, ... by index
    WallTypeSpec type;
    std::optional<double> restitution;
    std::optional<Friction> friction;
    std::optional<double> rolling_friction;
    std::optional<double> spinning_friction;
    const RestitutionCurve* restitution_curve = nullptr;  ///< see `set_restitution`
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

}  // namespace carom::walls

namespace carom {

using WallShape =
    std::variant<walls::Plane, walls::Polyline, walls::Circle, walls::Pocket, walls::Jaw>;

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

    [[nodiscard]] bool is_pocket() const { return std::holds_alternative<walls::Pocket>(shape); }
    [[nodiscard]] bool is_nominal() const {
        return source == WallSource::cloth || source == WallSource::off_table;
    }
    [[nodiscard]] bool is_cushion() const { return source == WallSource::table && !is_pocket(); }

    [[nodiscard]] WallMaterial material() const { return given_material(*this); }
    [[nodiscard]] Material against(const Material& body) const {
        return pair_material(body, material());
    }
};

}  // namespace carom
