#include "carom/model/assembly/clearance.hpp"

#include <algorithm>
#include <numeric>

#include "carom/geometry/outermost.hpp"
#include "carom/geometry/query.hpp"
#include "carom/math/random.hpp"
#include "carom/model/contact.hpp"
#include "carom/model/solid.hpp"

namespace carom::assembly {
namespace {

/// Up to this many things, trying each is quicker than a grid.
constexpr std::size_t few_things = 48;

Quaternion orientation_of(const Scene& scene, BodyIndex body) {
    return scene.bodies.orientations.empty() ? Quaternion{} : scene.bodies.orientations[body];
}

/// A body as a convex core, grown by a radius if it is a ball.
struct PlacedBody {
    const Convex& convex;
    Pose pose;
    double grown;
};

PlacedBody placed(const Scene& scene, BodyIndex body) {
    static const Convex flat_point(shapes::Point{}, 2);
    static const Convex point(shapes::Point{}, 3);
    const BodyKind& kind = scene.kind_of(body);
    const Vec3 position = scene.bodies.positions[body];
    if (kind.is_ball())
        return {scene.dimensions() == 2 ? flat_point : point, {position}, kind.radius};
    return {kind.solid->convex, {position, to_matrix(orientation_of(scene, body))}, 0};
}

Overlap convex_overlap(const PlacedBody& body, const PlacedBody& other) {
    const Separation lie = signed_distance(other.convex, other.pose, body.convex, body.pose);
    return {body.grown + other.grown - lie.distance, lie.normal};
}

Overlap plane_overlap(const Scene& scene, BodyIndex body, const walls::Plane& plane) {
    const BodyKind& kind = scene.kind_of(body);
    double reach = kind.radius;
    if (!kind.is_ball()) {
        const Vec3 down = rotate(inverse(orientation_of(scene, body)), -plane.normal);
        reach = dot(kind.solid->convex.support(down), down);
    }
    return {reach - dot(scene.bodies.positions[body] - plane.point, plane.normal), plane.normal};
}

Overlap circle_overlap(const Scene& scene, BodyIndex body, const walls::Circle& circle) {
    const BodyKind& kind = scene.kind_of(body);
    const Vec3 inward = circle.center - center_of(scene, body);
    double farthest = length(inward) + kind.radius;
    if (!kind.is_ball() && farthest > circle.radius) {
        const Vec3 center = placed(scene, body).pose.to_local(circle.center);
        std::vector<Vec3> points;
        outermost_points(kind.solid->convex, center, points);
        farthest = 0;
        for (const Vec3 point : points) farthest = std::max(farthest, length(point - center));
        farthest += kind.solid->convex.rounding();
    }
    return {farthest - circle.radius, unit(inward)};
}

Overlap segment_overlap(const Scene& scene, BodyIndex body, Vec3 from, Vec3 to, double reach) {
    const BodyKind& kind = scene.kind_of(body);
    const Vec3 center = center_of(scene, body);
    const Vec3 span = to - from;
    const double share = std::clamp(dot(center - from, span) / length_squared(span), 0.0, 1.0);
    const Vec3 offset = horizontal(center - (from + share * span));
    const double depth = kind.radius - length(offset);
    if (kind.is_ball() || depth <= -reach) {
        return {depth, offset == Vec3{} ? perpendicular(span) : unit(offset)};
    }

    // The wall as a sheet tall enough that no way out leads over it.
    const Vec3 along = unit(span);
    const Convex sheet(shapes::Box{{length(span), 0, 8 * kind.radius}}, scene.dimensions());
    const Pose pose{(from + to) / 2 + center.z * unit_z,
                    transpose({along, cross(unit_z, along), unit_z})};
    return convex_overlap(placed(scene, body), {sheet, pose, 0});
}

bool is_well_inside(const Table& table, Vec3 center, double margin) {
    return center.x >= margin && center.x <= table.length - margin && center.y >= margin &&
           center.y <= table.width - margin;
}

}  // namespace

Overlap overlap_of(const Scene& scene, BodyIndex body, BodyIndex other, double reach) {
    const BodyKind& kind = scene.kind_of(body);
    const BodyKind& other_kind = scene.kind_of(other);
    const Vec3 direct = center_of(scene, body) - center_of(scene, other);
    const Vec3 offset = scene.space.shortest(direct);
    const double depth = kind.radius + other_kind.radius - length(offset);
    if (depth <= -reach) return {depth, {}};

    if (!kind.is_ball() || !other_kind.is_ball()) {
        PlacedBody image = placed(scene, other);
        image.pose.position += direct - offset;
        return convex_overlap(placed(scene, body), image);
    }
    const Vec3 way_out = unit(scene.table ? horizontal(offset) : offset);
    if (way_out != Vec3{}) return {depth, way_out};
    return {depth, Random(body, other).direction(scene.free_axes())};  // any way is as good
}

double allowed_overlap(double radius, double other_radius, Vec3 position) {
    const auto [smaller, larger] = std::minmax(radius, other_radius);
    // An overlap of exactly the allowed share must pass, however its numbers were rounded.
    return typed_overlap * (smaller > 0 ? smaller : larger) +
           position_rounding * (largest_magnitude(position) + larger);
}

Vec3 center_of(const Scene& scene, BodyIndex body) {
    const BodyKind& kind = scene.kind_of(body);
    const Vec3 position = scene.bodies.positions[body];
    if (kind.is_ball()) return position;
    return position + rotate(orientation_of(scene, body), kind.solid->center);
}

Box extent_of(const BodyKind& kind, Quaternion orientation) {
    if (kind.is_ball()) return {-kind.radius * Vec3{1, 1, 1}, kind.radius * Vec3{1, 1, 1}};
    const BoundingBox box = kind.solid->convex.bounding_box({{}, to_matrix(orientation)});
    return {box.min, box.max};
}

std::optional<Box> room_for(const Scene& scene, BodyIndex body, const Box& region) {
    const Box extent = extent_of(scene.kind_of(body), orientation_of(scene, body));
    Box room = region;
    for (int axis = 0; axis < scene.free_axes(); ++axis) {
        if (region.max[axis] - region.min[axis] == scene.space.period[axis]) continue;
        room.min[axis] -= extent.min[axis];
        room.max[axis] -= extent.max[axis];
        if (room.min[axis] > room.max[axis]) return std::nullopt;
    }
    return room;
}

bool takes(const Scene& scene, const Wall& wall, Vec3 position) {
    const auto* pocket = std::get_if<walls::Pocket>(&wall.shape);
    if (pocket == nullptr) return false;
    const Vec3 offset = position - pocket->center;
    return length_squared(scene.table ? horizontal(offset) : offset) <= square(pocket->radius);
}

Neighbours::Neighbours(const Scene& scene, const BodySet& absent, const std::optional<Box>& region)
    : scene_(scene), centers_(scene_.body_count()) {
    if (scene_.body_count() <= few_things) {
        all_.reserve(scene_.body_count());
        return;
    }
    Grid::Plan plan{.space = scene_.space};
    for (BodyIndex body = 0; body < scene_.body_count(); ++body) {
        const double radius = scene_.kind_of(body).radius;
        if (!absent.contains(body)) {
            plan.include(scene_.space.wrap(center_of(scene_, body)), radius);
        } else if (region) {
            plan.include(body % 2 == 0 ? region->min : region->max, radius);
        }
    }
    grid_.emplace().reset(plan);
}

void Neighbours::insert(BodyIndex body) {
    centers_[body] = scene_.space.wrap(center_of(scene_, body));
    if (grid_) {
        grid_->insert(body, centers_[body], scene_.kind_of(body).radius);
    } else {
        all_.push_back(body);
    }
}

const std::vector<BodyIndex>& Neighbours::near(BodyIndex body, double reach) {
    const Vec3 center = scene_.space.wrap(center_of(scene_, body));
    const double radius = scene_.kind_of(body).radius + reach;
    if (grid_) grid_->find_near(center, radius, all_);

    found_.clear();
    for (const BodyIndex other : all_) {
        const double apart = length_squared(scene_.space.shortest(center - centers_[other]));
        if (apart < square(radius + scene_.kind_of(other).radius)) found_.push_back(other);
    }
    std::sort(found_.begin(), found_.end());
    return found_;
}

WallProbe::WallProbe(const Scene& scene)
    : scene_(scene),
      only_table_walls_(scene_.table && scene_.walls.front().source == WallSource::table) {}

const std::vector<WallOverlap>& WallProbe::overlaps_of(BodyIndex body, double reach) {
    found_.clear();
    const Vec3 position = scene_.bodies.positions[body];
    const double radius = scene_.kind_of(body).radius;
    if (only_table_walls_ && is_well_inside(*scene_.table, position, radius + reach)) return found_;

    for (WallIndex index = 0; index < scene_.walls.size(); ++index) {
        const WallShape& shape = scene_.walls[index].shape;
        Overlap overlap{-infinity, {}};
        if (const auto* plane = std::get_if<walls::Plane>(&shape)) {
            overlap = plane_overlap(scene_, body, *plane);
        } else if (const auto* circle = std::get_if<walls::Circle>(&shape)) {
            overlap = circle_overlap(scene_, body, *circle);
        } else if (const auto* jaw = std::get_if<walls::Jaw>(&shape)) {
            const Vec3 offset = horizontal(position - jaw->center);
            overlap = {radius + jaw->radius - length(offset), unit(offset)};
        }
        if (overlap.depth > -reach) found_.push_back({overlap, index});
    }
    probe_segments(body, reach);
    return found_;
}

void WallProbe::collect_segments() {
    segments_collected_ = true;
    // Walls repeat with a periodic box, so a body near its edge can lie on an image.
    std::vector<Vec3> shifts{Vec3{}};
    for (const Vec3 period : {scene_.space.period.x * unit_x, scene_.space.period.y * unit_y}) {
        if (period == Vec3{}) continue;
        for (const Vec3 shift : std::vector(shifts))
            shifts.insert(shifts.end(), {shift - period, shift + period});
    }
    for (WallIndex index = 0; index < scene_.walls.size(); ++index) {
        const auto* line = std::get_if<walls::Polyline>(&scene_.walls[index].shape);
        if (line == nullptr) continue;
        const std::vector<Vec3>& points = line->points;
        for (std::size_t i = 0; i + (line->closed ? 0 : 1) < points.size(); ++i) {
            for (const Vec3 shift : shifts) {
                segments_.push_back(
                    {points[i] + shift, points[(i + 1) % points.size()] + shift, index});
            }
        }
    }
    if (segments_.size() <= few_things) {
        near_.resize(segments_.size());
        std::iota(near_.begin(), near_.end(), 0);
        return;
    }

    Grid::Plan plan{.space = {.dimensions = 2}};
    for (const auto& [from, to, wall] : segments_)
        plan.include((from + to) / 2, length(to - from) / 2);
    grid_.emplace().reset(plan);
    for (std::uint32_t i = 0; i < segments_.size(); ++i) {
        const auto& [from, to, wall] = segments_[i];
        grid_->insert(i, (from + to) / 2, length(to - from) / 2);
    }
}

void WallProbe::probe_segments(BodyIndex body, double reach) {
    if (!segments_collected_) collect_segments();
    if (grid_) {
        grid_->find_near(horizontal(center_of(scene_, body)), scene_.kind_of(body).radius + reach,
                         near_);
        std::sort(near_.begin(), near_.end());
    }
    for (const std::uint32_t index : near_) {
        const auto& [from, to, wall] = segments_[index];
        const Overlap overlap = segment_overlap(scene_, body, from, to, reach);
        if (overlap.depth <= -reach) continue;
        if (found_.empty() || found_.back().wall != wall) {
            found_.push_back({overlap, wall});
        } else if (overlap.depth > found_.back().depth) {
            found_.back() = {overlap, wall};
        }
    }
}

}  // namespace carom::assembly
