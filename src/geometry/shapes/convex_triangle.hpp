#pragma once

#include <array>

#include "carom/geometry/convex.hpp"

namespace carom {

/// A triangle in 3D for the convex queries. Unlike a hull it is quick to make, and can be given
/// other corners with no allocation.
class ConvexTriangle {
public:
    explicit ConvexTriangle(const std::array<Vec3, 3>& corners = {});
    ConvexTriangle(const ConvexTriangle&) = delete;
    ConvexTriangle& operator=(const ConvexTriangle&) = delete;

    /// Changes every copy of `convex()` too.
    void set(const std::array<Vec3, 3>& corners);

    /// Its polytope has the corners in their order. They run anticlockwise about the first face.
    [[nodiscard]] const Convex& convex() const { return convex_; }

private:
    Convex convex_;
    Convex::Core* core_;
};

}  // namespace carom
