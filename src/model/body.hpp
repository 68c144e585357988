#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "carom/math/rotation.hpp"
#include "carom/model/elasticity.hpp"
#include "carom/model/material.hpp"
#include "carom/model/wall.hpp"

namespace carom {

/// A body's place in the scene, which is also its place in every output.
using BodyIndex = std::uint32_t;

struct Solid;  // model/solid.hpp: the shape and mass distribution of a body that is not a ball

/// How a body looks in pictures. Empty text means "not given".
struct Appearance {
    std::string color;
    std::string label;
    std::string image;

    friend bool operator==(const Appearance&, const Appearance&) = default;
};

/// What decides how something moves: nothing, since it is static; the scenario, whatever hits it;
/// or forces. Only a free body has a finite mass in a contact.
enum class Mobility : std::uint8_t { fixed, driven, free };

/// All that is constant about a body; like bodies share one. Contacts are not between bodies but
/// between their colliders, which model/collider.hpp makes from this.
struct BodyKind {
    double radius = 0.5;  ///< of the ball, or of the sphere about the centre of mass that holds it
    double mass = 1;
    Material material;
    bool is_static = false;
    std::shared_ptr<const Solid> solid;  ///< null for a ball
    Elasticity elasticity;
    std::shared_ptr<const Drive> drive{};  ///< of a static body that moves, or whose surface slides

    [[nodiscard]] bool is_ball() const { return solid == nullptr; }
    [[nodiscard]] Mobility mobility() const {
        return !is_static ? Mobility::free : drive ? Mobility::driven : Mobility::fixed;
    }
    [[nodiscard]] double inverse_mass() const { return is_static ? 0 : 1 / mass; }

    friend bool operator==(const BodyKind&, const BodyKind&) = default;
};

/// The moment of inertia of a uniform disc or sphere, over its mass times its radius squared.
constexpr double ball_inertia_factor(int dimensions) { return dimensions == 2 ? 0.5 : 0.4; }

/// What a body is doing. Only balls on cloth slide, roll or spin in place, and only
/// those over a `full` table fly. A source's body is `waiting` until it appears.
enum class Motion : std::uint8_t {
    moving,
    sliding,
    rolling,
    spinning,
    resting,
    pocketed,
    flying,
    waiting
};

constexpr std::string_view name_of(Motion motion) {
    switch (motion) {
        case Motion::moving: return "moving";
        case Motion::sliding: return "sliding";
        case Motion::rolling: return "rolling";
        case Motion::spinning: return "spinning";
        case Motion::resting: return "resting";
        case Motion::pocketed: return "pocketed";
        case Motion::flying: return "flying";
        case Motion::waiting: return "waiting";
    }
    return {};
}

/// All that changes about a body.
struct BodyState {
    Vec3 position;  ///< of the shape's origin, wrapped into a periodic box
    Vec3 velocity;  ///< of the centre of mass
    Vec3 spin;      ///< rad per unit of time, about the world's axes
    Quaternion orientation;
    Vec3 wraps;  ///< the whole periods that, added to `position`, give the unwrapped position
    Motion motion = Motion::moving;
    std::optional<WallIndex> pocket;  ///< the pocket or the sink that holds it

    /// Whether it has appeared, and is in no pocket or sink.
    [[nodiscard]] bool is_in_play() const { return !pocket && motion != Motion::waiting; }
};

}  // namespace carom
