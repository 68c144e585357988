#pragma once

#include <array>

#include "carom/engine/event/ball_path.hpp"
#include "carom/model/drive.hpp"

// Paths that a shaken plane bends. Every `elapsed` counts from the scene's `start_time`.
namespace carom::event {

/// An offset of `amplitude` times the sine of a shaken plane's phase.
struct Sway {
    Vec3 amplitude;
    const Oscillation* rhythm = nullptr;  ///< its frequency and phase; null for no sway

    [[nodiscard]] bool acts() const { return rhythm != nullptr; }
    [[nodiscard]] bool is_in_step_with(const Sway& other) const {
        return acts() && other.acts() && rhythm->frequency == other.rhythm->frequency &&
               rhythm->phase == other.rhythm->phase;
    }

    /// The offset, with its velocity and acceleration.
    [[nodiscard]] BallPath at(double elapsed) const;

    [[nodiscard]] double top_speed() const;
    [[nodiscard]] double top_acceleration() const;
};

/// A parabola with up to two sways on top: how one thing moves as another sees it, where either may
/// be a shaken plane or ride on one.
struct SwayingPath {
    BallPath steady;
    double elapsed = 0;  ///< at the path's own time 0
    std::array<Sway, 2> sways{};

    [[nodiscard]] bool is_steady() const { return !sways[0].acts() && !sways[1].acts(); }

    /// The parabola that fits it best at some time.
    [[nodiscard]] BallPath after(double time) const;

    /// This path as seen from another, which like it has only a first sway. Two that are in step
    /// become one, or none if they differ by less than `negligible`.
    [[nodiscard]] SwayingPath seen_from(const SwayingPath& other, double negligible) const;

    /// Drops what its sways do at right angles to `normal`, and any that is then `negligible`.
    void project_sways(Vec3 normal, double negligible);
};

/// No sway, if it does not oscillate.
[[nodiscard]] inline Sway sway_of(const Drive& drive) {
    return drive.oscillation.acts() ? Sway{drive.oscillation.amplitude, &drive.oscillation}
                                    : Sway{};
}

}  // namespace carom::event
