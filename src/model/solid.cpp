#include "carom/model/solid.hpp"

#include <utility>

namespace carom {
namespace {

/// A moment of inertia below this share of the others is rounding: the body is a line.
constexpr double negligible_moment = 1e-14;

Mat3 pseudo_inverse(const Mat3& inertia, int dimensions) {
    if (dimensions == 2) return diagonal({0, 0, inertia.z.z > 0 ? 1 / inertia.z.z : 0});

    const double moment = trace(inertia) / 2;
    if (moment <= 0) return {};
    // A line's tensor is its one moment times a projection, and a projection is its own
    // pseudo-inverse.
    const Mat3 shape = (1 / moment) * inertia;
    return (1 / moment) * (determinant(shape) > negligible_moment ? inverse(shape) : shape);
}

}  // namespace

Solid::Solid(Shape written, Vec3 scale_by_axis, int dimensions)
    : shape(std::move(written)),
      scale(scale_by_axis),
      convex(shape, dimensions, diagonal(scale)),
      parts{{convex, {}}} {
    const MassProperties properties = convex.mass_properties();
    volume = properties.volume;
    center = properties.center;
    radius = convex.bounding_radius(center);
    inertia = properties.inertia();
    inverse_inertia = pseudo_inverse(inertia, dimensions);
}

}  // namespace carom
