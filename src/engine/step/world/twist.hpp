#pragma once

#include "carom/engine/step/world/body.hpp"

namespace carom::step {

/// A velocity and a spin, or a move and a turn.
///
/// The angular part is *whitened*: with L L^T the inverse inertia, the spin is L times it. In those
/// coordinates a contact's lever arm and the body's response to it are the same vector, so the
/// contact solvers need no inertia tensors. In 2D only its x is in use.
struct Twist {
    Vec3 linear;
    Vec3 angular;
};

constexpr Twist operator+(const Twist& a, const Twist& b) {
    return {a.linear + b.linear, a.angular + b.angular};
}
constexpr Twist operator-(const Twist& a, const Twist& b) {
    return {a.linear - b.linear, a.angular - b.angular};
}
constexpr Twist operator*(double s, const Twist& a) { return {s * a.linear, s * a.angular}; }

/// How a body answers an impulse. All zeros for one that is fixed.
struct Response {
    double inverse_mass = 0;
    Mat3 root;  ///< L, in the world's axes

    [[nodiscard]] static Response of(const Body& body) {
        const BodyProperties& own = *body.properties;
        return {own.inverse_mass,
                own.wobbles ? body.rotation * own.inverse_inertia_root : own.inverse_inertia_root};
    }

    /// The whitened change of spin that an angular impulse makes.
    [[nodiscard]] Vec3 lever(Vec3 torque) const { return transpose_times(root, torque); }
};

/// L^T I w, which undoes L as far as the settled body can be turned at all.
[[nodiscard]] inline Vec3 whitened(const Body& body, Vec3 spin) {
    const BodyProperties& own = *body.properties;
    const Vec3 local = own.wobbles ? transpose_times(body.rotation, spin) : spin;
    return transpose_times(own.inverse_inertia_root, own.inertia * local);
}

/// A contact's normal and its tangents. In 2D the last is z: no tangent, but the axis of rolling.
[[nodiscard]] inline std::array<Vec3, 3> contact_axes(Vec3 normal, int dimensions) {
    const Vec3 tangent = dimensions == 2 ? Vec3{-normal.y, normal.x, 0} : perpendicular(normal);
    return {normal, tangent, cross(normal, tangent)};
}

}  // namespace carom::step
