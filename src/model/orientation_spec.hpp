#pragma once

#include <variant>

#include "carom/math/constants.hpp"
#include "carom/math/rotation.hpp"
#include "carom/model/vector_spec.hpp"

namespace carom {

struct AxisAngle {
    VectorSpec axis;
    double angle_deg = 0;
};

/// `"orientation": "random"`.
struct RandomOrientation {};

using OrientationSpec = std::variant<Quaternion, AxisAngle, RandomOrientation>;

/// `"angle_deg": "random"`.
inline constexpr double random_angle = infinity;

}  // namespace carom
