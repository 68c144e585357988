#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "carom/math/vector.hpp"
#include "carom/model/body.hpp"

namespace carom::actions {

struct Cue {
    double mass = 0;
    double end_mass = 0;  ///< the mass that the tip's sideways push must move; it sets the squirt
    double restitution = 1;
};

/// Where a ball is to be sent.
struct Pot {
    WallIndex pocket = 0;
    Vec3 target;  ///< the middle of its mouth if it is a table's, and else its centre
};

struct Strike {
    BodyIndex body = 0;
    double speed = 0;  ///< of the cue
    double angle_deg = 0;
    std::optional<BodyIndex> aim_at;  ///< replaces the angle: aim at where this body then is
    double cut_deg = 0;               ///< with `aim_at`
    double elevation_deg = 0;
    double tip_left = 0;  ///< in radii
    double tip_up = 0;    ///< in radii
    Cue cue;
    std::optional<Vec3> aim_point{};  ///< replaces the angle: aim at this point
    std::optional<Pot> pot{};         ///< with `aim_at`, replaces the cut: send that ball here
    double aim_error_deg = 0;         ///< turns the cue from however it was aimed, towards its left
};

struct Set {
    BodyIndex body = 0;
    std::optional<Vec3> position;
    std::optional<Vec3> velocity;
    std::optional<Vec3> spin;
};

struct ScaleSpeed {
    double factor = 1;
};

}  // namespace carom::actions

namespace carom {

/// Something done to the bodies from outside, at a set time.
struct Action {
    double at = 0;  ///< a time, or `until_rest`: once all has stopped after the previous action
    std::variant<actions::Strike, actions::Set, actions::ScaleSpeed> what;
};

}  // namespace carom
