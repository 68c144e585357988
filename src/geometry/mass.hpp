#pragma once

#include "carom/math/matrix.hpp"
#include "carom/math/vector.hpp"

namespace carom {

/// How the mass of a uniform solid is spread.
struct MassProperties {
    double volume = 0;  ///< the area in 2D; 0 for a shape without thickness
    Vec3 center;        ///< of mass
    Mat3 covariance;    ///< the mean of r r^T over the solid, r being the offset from `center`

    /// The inertia tensor about `center`, per unit of mass. In 2D the moment is `.z.z`.
    [[nodiscard]] constexpr Mat3 inertia() const {
        return diagonal(trace(covariance)) - covariance;
    }
};

}  // namespace carom
