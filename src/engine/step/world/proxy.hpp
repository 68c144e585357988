#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "carom/engine/step/world/polygon.hpp"
#include "carom/model/collider.hpp"

namespace carom::step {

enum class ShapeType : std::uint8_t {
    ball,
    convex,
    concave,  ///< a compound, a polygon or a mesh
    plane,
    segment,
    circle,
    arc,
    post,  ///< an upright line, perhaps rounded: a piece of an arc
    pocket,
    sink,
};

struct Concave;

using ProxyIndex = std::uint32_t;

/// A collider made ready for the narrow phase. It is placed by the centre of mass of its body, or
/// for a piece of wall by its own middle. What a ball needs of it is in the first cache line.
struct alignas(64) Proxy {
    ShapeType type = ShapeType::ball;
    bool is_turned = false;      ///< `pose` has a rotation
    std::uint32_t material = 0;  ///< a place in the world's list
    double radius = 0;           ///< of a ball, circle or pocket; else of a sphere that holds it
    double rounding = 0;         ///< the shape is a core grown by this; a ball's core is its centre
    double size = infinity;      ///< the length that tolerances are shares of; never 0
    double thickness = 0;        ///< a lower bound on its width in any direction

    std::optional<WallIndex> wall;
    std::optional<double> temperature;  ///< of a thermal wall

    std::vector<PolygonSide> sides;  ///< of `convex` in its body's axes, if it is a small polygon
    std::optional<Convex> convex;    ///< of a convex part or a segment
    Pose pose;                       ///< of `convex`, in its body's axes
    Vec3 axis;  ///< a plane's or a sink's normal; from a segment's middle to its end

    std::shared_ptr<const Concave> concave;  ///< the pieces of a concave shape or an arc

    /// Whether it has no end along z.
    [[nodiscard]] bool is_upright() const {
        return type == ShapeType::segment || type == ShapeType::arc || type == ShapeType::post;
    }

    /// Whether it curves round what it holds.
    [[nodiscard]] bool is_hollow() const {
        return type == ShapeType::circle || type == ShapeType::arc;
    }

    /// Whether it is a solid other than a ball, or a mesh.
    [[nodiscard]] bool is_solid() const {
        return type == ShapeType::convex || type == ShapeType::concave;
    }

    [[nodiscard]] bool is_half_space() const {
        return type == ShapeType::plane || type == ShapeType::sink;
    }

    /// Where `convex` is, with its body at this centre and rotation.
    [[nodiscard]] Pose placed(Vec3 center, const Mat3& rotation) const {
        return {center + rotation * pose.position, is_turned ? rotation * pose.rotation : rotation};
    }
};

/// All that is constant about a body or a piece of wall. Vectors and tensors are in its own axes.
struct BodyProperties {
    bool wobbles = false;     ///< its moments of inertia differ, so its spin changes in free flight
    double inverse_mass = 0;  ///< 0 if it cannot move
    double mass = 0;
    double radius = 0;       ///< of the sphere about the centre of mass that holds it
    double turn_radius = 0;  ///< turning by a radian moves its surface at most this; 0 for a ball
    double size = infinity;  ///< as a proxy's
    Vec3 center;             ///< of mass, from the body's origin; where a piece of wall is

    Mat3 inertia;
    Mat3 inverse_inertia;
    Mat3 inverse_inertia_root;  ///< C, where C C^T is the inverse inertia

    ProxyIndex first_proxy = 0;
    ProxyIndex end_proxy = 0;
    const Drive* drive = nullptr;
};

/// Replaces `bodies` with the scene's kinds of body, in their order, and then each piece of wall.
/// Neighbours with equal materials share one.
void make_proxies(const Scene& scene, std::vector<BodyProperties>& bodies,
                  std::vector<Proxy>& proxies, std::vector<ColliderMaterial>& materials);

}  // namespace carom::step
