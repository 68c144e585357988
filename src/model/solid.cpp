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

Convex box_holding(const Composite& shape) {
    const BoundingBox box = shape.bounding_box();
    shapes::Hull corners;
    for (const double x : {box.min.x, box.max.x}) {
        for (const double y : {box.min.y, box.max.y}) {
            for (const double z : {box.min.z, box.max.z}) corners.points.push_back({x, y, z});
        }
    }
    return Convex(corners, shape.dimensions());
}

}  // namespace

Solid::Solid(Shape written, Vec3 scale_by_axis, int dimensions)
    : shape(std::move(written)),
      scale(scale_by_axis),
      convex(is_convex(shape) ? shape : shapes::Point{}, dimensions, diagonal(scale)),
      parts{{convex, {}}} {
    if (!is_convex(shape)) {
        composite = std::make_shared<const Composite>(shape, dimensions, diagonal(scale));
        convex = box_holding(*composite);
        parts = composite->parts();
    }
    const MassProperties properties =
        composite ? composite->mass_properties() : convex.mass_properties();
    volume = properties.volume;
    center = properties.center;
    radius = bounding_radius(center);
    inertia = properties.inertia();
    inverse_inertia = pseudo_inverse(inertia, dimensions);
}

Vec3 Solid::support(Vec3 direction) const {
    return composite ? composite->support(direction) : convex.support(direction);
}

double Solid::bounding_radius(Vec3 about) const {
    return composite ? composite->bounding_radius(about) : convex.bounding_radius(about);
}

BoundingBox Solid::bounding_box(const Pose& pose) const {
    return composite ? composite->bounding_box(pose) : convex.bounding_box(pose);
}

}  // namespace carom
