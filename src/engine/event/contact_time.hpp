#pragma once

#include "carom/engine/event/ball_path.hpp"

namespace carom::event {

/// The tolerances at one contact.
struct Tolerances {
    double touching = 0;  ///< a gap up to this is a contact
    double rounding = 0;  ///< the error of a gap
    double slop = 0;      ///< how far a contact that is not closing may sink before it is an event
    double speed = 0;     ///< the impact laws may have let a closing speed up to this pass
};

/// Two surfaces at one instant, along the line between them.
struct Proximity {
    Vec3 normal;  ///< from the ball to the other
    double gap = 0;
    double closing_speed = 0;
    double closing_acceleration = 0;
};

/// Whether a force will close a touching contact and keep it closed for the `time` that it lasts,
/// so that no impact law can help. `force` is the size of the accelerations involved.
[[nodiscard]] bool is_pressed(const Proximity& proximity, double force, double time, double depth);

/// A ball's centre relative to the centre of a sphere, whose radius `reach` it may not cross.
struct RoundContact {
    BallPath relative;  ///< the sphere's centre as the ball sees it
    double reach = 0;
    bool inside = false;

    [[nodiscard]] Proximity proximity() const;
};

// The time until contact, or infinity if that is past the horizon.
//
// Contact is the earliest time at which the gap is at most zero and falling (Bannerman, Strobl,
// Formella and Pöschel 2014). So surfaces that overlap by rounding collide at once if they close
// and not at all if they part, and nothing is ever nudged. A touching contact whose closing speed
// is only noise is the exception, or the same impact would fire for ever: it is due at once if it
// is pressed, and otherwise when it has sunk by `Tolerances::slop`.

[[nodiscard]] double time_to_contact(const Proximity& flat, double force,
                                     const Tolerances& tolerances, double horizon);

[[nodiscard]] double time_to_contact(const RoundContact& round, double force,
                                     const Tolerances& tolerances, double horizon);

/// False if a cheap bound shows that the centres stay farther apart than `reach` until `horizon`.
/// A parabola strays from its chord by at most |a| t^2 / 8.
[[nodiscard]] inline bool may_come_within(const BallPath& relative, double reach, double horizon) {
    if (horizon == infinity) return true;
    const Vec3 chord = horizon * relative.velocity_after(horizon / 2);
    const double along = -dot(relative.position, chord);
    const double chord_squared = length_squared(chord);
    const double share = std::min(std::max(0.0, along / chord_squared), 1.0);  // 0 for 0 / 0
    const double stray = length(relative.acceleration) * square(horizon) / 8;
    return length_squared(relative.position + share * chord) <= square(reach + stray);
}

}  // namespace carom::event
