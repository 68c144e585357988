#pragma once

#include "carom/render/scenery/scenery.hpp"

namespace carom::render {

/// The part of a convex polygon, or of a segment, inside all the half-spaces.
[[nodiscard]] Polyline clipped(Polyline points, std::span<const walls::Plane> limits);

/// That of a plane or a sink.
[[nodiscard]] std::optional<walls::Plane> plane_of(const WallShape& shape);

/// As much of an endless wall as is drawn: what lies in a box, and inside the planes that stand
/// still. One that spins about its normal, a turntable, is a disc that holds that.
class PlanePatch {
public:
    PlanePatch(const Wall& wall, const Scene& scene, const Box& box);

    /// Empty if the wall misses the box.
    [[nodiscard]] const Polyline& outline() const { return outline_; }

    /// Squares, or on a turntable rings and spokes.
    [[nodiscard]] std::vector<Polyline> grid() const;

private:
    double size_;
    Vec3 center_;
    Vec3 u_;
    Vec3 v_;
    double radius_ = 0;  ///< of a turntable
    std::vector<walls::Plane> limits_;
    Polyline outline_;
};

}  // namespace carom::render
