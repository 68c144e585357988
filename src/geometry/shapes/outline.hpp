#pragma once

#include <vector>

#include "carom/math/vector.hpp"

namespace carom {

/// By the parity of the edges that a ray along +x crosses.
inline bool encloses(const std::vector<Vec3>& outline, Vec3 point) {
    bool inside = false;
    Vec3 a = outline.back();
    for (const Vec3 b : outline) {
        if ((a.y > point.y) != (b.y > point.y) &&
            point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)) {
            inside = !inside;
        }
        a = b;
    }
    return inside;
}

}  // namespace carom
