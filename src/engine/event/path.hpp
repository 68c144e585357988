#pragma once

#include "carom/math/constants.hpp"
#include "carom/math/vector.hpp"
#include "carom/model/body.hpp"

namespace carom::event {

/// Motion at a constant acceleration, seen from some instant.
struct Path {
    Vec3 position;
    Vec3 velocity;
    Vec3 acceleration;

    [[nodiscard]] Vec3 position_after(double time) const {
        return position + time * (velocity + (time / 2) * acceleration);
    }
    [[nodiscard]] Vec3 velocity_after(double time) const { return velocity + time * acceleration; }
};

/// A stretch of a ball's motion with one acceleration.
struct Phase {
    Vec3 acceleration;
    double duration = infinity;
    Motion motion = Motion::moving;
};

}  // namespace carom::event
