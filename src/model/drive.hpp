#pragma once

#include <optional>

#include "carom/math/rotation.hpp"
#include "carom/math/vector.hpp"
#include "carom/model/vector_spec.hpp"

// The keys `motion` and `surface_velocity` of walls and static bodies.
namespace carom {

struct OscillationSpec {
    VectorSpec amplitude;
    std::optional<double> frequency;
    std::optional<double> phase_deg;
};

struct MotionSpec {
    VectorSpec velocity;
    VectorSpec spin;    ///< a lone number in 2D
    VectorSpec center;  ///< where absent, its owner's point, centre or position
    std::optional<OscillationSpec> oscillation;
};

/// A shift by amplitude (sin(2 pi frequency t + phase) - sin(phase)).
struct Oscillation {
    Vec3 amplitude;
    double frequency = 0;
    double phase = 0;  ///< in radians

    [[nodiscard]] bool acts() const { return amplitude != Vec3{} && frequency != 0; }
    [[nodiscard]] double angular_frequency() const;

    /// The argument of the sine, less whole cycles.
    [[nodiscard]] double phase_at(double t) const;

    friend bool operator==(const Oscillation&, const Oscillation&) = default;
};

/// A motion that nothing can disturb: a turn about `center`, and then a shift. Every `t` here
/// counts from the scene's `start_time`, when the geometry is as the scene holds it.
struct Drive {
    Vec3 velocity;
    Vec3 spin;
    Vec3 center;
    Oscillation oscillation;

    /// A belt. It turns with its owner, and only its part along the surface acts.
    Vec3 surface_velocity;

    [[nodiscard]] bool turns() const { return spin != Vec3{}; }

    /// Whether the geometry does.
    [[nodiscard]] bool moves() const { return velocity != Vec3{} || turns() || oscillation.acts(); }

    /// Whether it moves, or its surface slides.
    [[nodiscard]] bool acts() const { return moves() || surface_velocity != Vec3{}; }

    // These three are of `center`.
    [[nodiscard]] Vec3 shift_at(double t) const;
    [[nodiscard]] Vec3 velocity_at(double t) const;
    [[nodiscard]] Vec3 acceleration_at(double t) const;

    [[nodiscard]] Quaternion turn_at(double t) const;
    [[nodiscard]] Vec3 place(Vec3 point_at_start, double t) const;

    /// The inverse of `place`.
    [[nodiscard]] Vec3 origin_of(Vec3 point_now, double t) const;

    /// Of the rigid motion, without the belt.
    [[nodiscard]] Vec3 velocity_of(Vec3 point_now, double t) const;

    /// The velocity of the belt where the surface has this normal.
    [[nodiscard]] Vec3 belt_at(Vec3 unit_normal, double t) const;

    /// The same motion, for a scene that starts at `t`.
    [[nodiscard]] Drive resumed_at(double t) const;

    friend bool operator==(const Drive&, const Drive&) = default;
};

}  // namespace carom
