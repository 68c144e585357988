#pragma once

#include "carom/math/rotation.hpp"

namespace carom::step {

struct State {
    Vec3 position;  ///< of the centre of mass, never wrapped
    Vec3 velocity;
    Vec3 spin;
    Quaternion orientation;
};

}  // namespace carom::step
