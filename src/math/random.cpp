#include "carom/math/random.hpp"

#include "carom/math/portable.hpp"

namespace carom {

double Random::normal() {
    // Marsaglia's polar method.
    const Vec3 point = in_ball(2);
    const double s = length_squared(point);
    return point.x * std::sqrt(-2 * portable::log(s) / s);
}

Vec3 Random::in_ball(int dimensions) {
    while (true) {
        Vec3 point;
        for (int axis = 0; axis < dimensions; ++axis) point[axis] = uniform(-1, 1);
        const double s = length_squared(point);
        if (s > 0 && s < 1) return point;
    }
}

}  // namespace carom
