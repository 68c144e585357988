#pragma once

#include "carom/geometry/pose.hpp"
#include "carom/math/constants.hpp"
#include "carom/math/vector.hpp"
#include "carom/model/body.hpp"

namespace carom::event {

inline constexpr BoundingBox unbounded_box{{-infinity, -infinity, -infinity},
                                           {infinity, infinity, infinity}};

/// Motion at a constant acceleration, seen from some instant.
struct BallPath {
    Vec3 position;
    Vec3 velocity;
    Vec3 acceleration;

    [[nodiscard]] Vec3 position_after(double time) const {
        return position + time * (velocity + (time / 2) * acceleration);
    }
    [[nodiscard]] Vec3 velocity_after(double time) const { return velocity + time * acceleration; }
    [[nodiscard]] BallPath after(double time) const {
        return {position_after(time), velocity_after(time), acceleration};
    }

    friend BallPath operator+(const BallPath& a, const BallPath& b) {
        return {a.position + b.position, a.velocity + b.velocity, a.acceleration + b.acceleration};
    }
    friend BallPath operator-(const BallPath& a, const BallPath& b) {
        return {a.position - b.position, a.velocity - b.velocity, a.acceleration - b.acceleration};
    }

    /// Holds a ball on this path for some time: a parabola lies within the triangle of its ends and
    /// the meeting point of their tangents.
    [[nodiscard]] BoundingBox swept_box(double radius, double time) const {
        const Vec3 margin{radius, radius, radius};
        if (time == infinity) {
            const bool still = velocity == Vec3{} && acceleration == Vec3{};
            return still ? BoundingBox{position - margin, position + margin} : unbounded_box;
        }
        const Vec3 corner = position + (time / 2) * velocity;
        const Vec3 end = position_after(time);
        return {min_by_axis(min_by_axis(position, corner), end) - margin,
                max_by_axis(max_by_axis(position, corner), end) + margin};
    }
};

/// A stretch of a ball's motion with one acceleration.
struct Phase {
    Vec3 acceleration;
    double duration = infinity;
    Motion motion = Motion::moving;
    WallIndex ends_on = 0;  ///< of a flight: the cloth, a pocket, or off the table
};

}  // namespace carom::event
