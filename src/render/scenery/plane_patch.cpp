#include "carom/render/scenery/plane_patch.hpp"

namespace carom::render {
namespace {

/// As a share of the box. It keeps a plane that lies in a side of the box, or in another plane.
constexpr double clipping_slack = 1e-6;

/// The sine of the largest angle between a turntable's spin and its normal, as they are typed.
constexpr double typed_sine = 1e-3;

}  // namespace

/// By Sutherland and Hodgman's method.
Polyline clipped(Polyline points, std::span<const walls::Plane> limits) {
    for (const auto& [origin, normal] : limits) {
        Polyline kept;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Vec3 a = points[i];
            const Vec3 b = points[(i + 1) % points.size()];
            const double over_a = dot(a - origin, normal);
            const double over_b = dot(b - origin, normal);
            if (over_a >= 0) kept.push_back(a);
            if ((over_a < 0) != (over_b < 0))
                kept.push_back(a + over_a / (over_a - over_b) * (b - a));
        }
        points = std::move(kept);
    }
    return points;
}

std::optional<walls::Plane> plane_of(const WallShape& shape) {
    if (const auto* plane = std::get_if<walls::Plane>(&shape)) return *plane;
    if (const auto* sink = std::get_if<walls::Sink>(&shape)) return {{sink->point, sink->normal}};
    return {};
}

PlanePatch::PlanePatch(const Wall& wall, const Scene& scene, const Box& box)
    : size_(length(box.max - box.min)) {
    const auto [point, normal] = plane_of(wall.shape).value_or(walls::Plane{});
    center_ = point + tangential((box.min + box.max) / 2 - point, normal);
    u_ = perpendicular(normal);
    v_ = cross(normal, u_);

    const auto limit = [this](Vec3 origin, Vec3 inward) {
        limits_.push_back({origin - clipping_slack * size_ * inward, inward});
    };
    for (int axis = 0; axis < scene.dimensions(); ++axis) {
        const Vec3 inward = axis == 0 ? unit_x : axis == 1 ? unit_y : unit_z;
        limit(box.min, inward);
        limit(box.max, -inward);
    }
    for (const Wall& other : scene.walls) {
        const auto* plane = std::get_if<walls::Plane>(&other.shape);
        if (plane != nullptr && &other != &wall && !other.is_nominal() && !other.moves())
            limit(plane->point, plane->normal);
    }
    const Vec3 u = size_ * u_;
    const Vec3 v = size_ * v_;
    outline_ =
        clipped({center_ - u - v, center_ + u - v, center_ + u + v, center_ - u + v}, limits_);

    const Vec3 axis = wall.drive ? unit(wall.drive->spin) : Vec3{};
    if (axis == Vec3{} || length(cross(axis, normal)) > typed_sine || outline_.empty()) return;
    center_ = point + tangential(wall.drive->center - point, normal);
    for (const Vec3 corner : outline_) radius_ = std::max(radius_, length(corner - center_));
    outline_ = arc_points(center_, radius_ * u_, radius_ * v_);
}

std::vector<Polyline> PlanePatch::grid() const {
    std::vector<Polyline> lines;
    if (radius_ > 0) {
        const double pitch = round_length(radius_ / 3);
        for (int ring = 1; ring * pitch < radius_; ++ring)
            lines.push_back(arc_points(center_, ring * pitch * u_, ring * pitch * v_));
        for (int degrees = 0; degrees < 360; degrees += 45) {
            const Vec3 spoke = radius_ * direction_degrees(degrees);
            lines.push_back({center_, center_ + spoke.x * u_ + spoke.y * v_});
        }
        return lines;
    }
    const double pitch = round_length(size_ / 10);
    const int count = static_cast<int>(size_ / pitch);
    for (const auto& [across, along] : {std::pair(u_, v_), std::pair(v_, u_)}) {
        const Vec3 first = center_ - std::fmod(dot(center_, across), pitch) * across;
        for (int i = -count; i <= count; ++i) {
            const Vec3 middle = first + i * pitch * across;
            Polyline ends = clipped({middle - size_ * along, middle + size_ * along}, limits_);
            if (!ends.empty()) lines.push_back(std::move(ends));
        }
    }
    return lines;
}

}  // namespace carom::render
