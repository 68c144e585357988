#include "carom/model/assembly/clearance.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "carom/geometry/query.hpp"
#include "carom/geometry/shapes/outermost.hpp"
#include "carom/math/random.hpp"
#include "carom/model/contact.hpp"
#include "carom/model/overloaded.hpp"

namespace carom::assembly {
namespace {

/// Up to this many bodies or segments, testing each is quicker than a grid.
constexpr std::size_t most_without_grid = 48;

Quaternion orientation_of(const Scene& scene, BodyIndex body) {
    return scene.bodies.orientations.empty() ? Quaternion{} : scene.bodies.orientations[body];
}

/// A collider of a body, where the body is: a convex core, grown by a radius if it is a ball.
struct PlacedCollider {
    const Convex& convex;
    Pose pose;
    double grown;
};

/// The deepest of what `overlap` finds for each of a body's colliders.
template <class FindOverlap>
Overlap deepest_of(const Scene& scene, BodyIndex body, FindOverlap overlap) {
    static const Convex flat_point(shapes::Point{}, 2);
    static const Convex point(shapes::Point{}, 3);
    const BodyKind& kind = scene.kind_of(body);
    const Vec3 position = scene.bodies.positions[body];
    if (kind.is_ball()) {
        return overlap(
            PlacedCollider{scene.dimensions() == 2 ? flat_point : point, {position}, kind.radius});
    }
    const Pose pose{position, to_matrix(orientation_of(scene, body))};
    Overlap deepest{-infinity, {}};
    for (const ConvexPart& part : kind.solid->parts) {
        const Pose placed{pose.to_world(part.pose.position), pose.rotation * part.pose.rotation};
        const Overlap found = overlap(PlacedCollider{part.convex, placed, 0});
        if (found.depth > deepest.depth) deepest = found;
    }
    return deepest;
}

Overlap convex_overlap(const Scene& scene, BodyIndex body, const PlacedCollider& other) {
    return deepest_of(scene, body, [&](const PlacedCollider& own) -> Overlap {
        const Separation apart = signed_distance(other.convex, other.pose, own.convex, own.pose);
        return {own.grown + other.grown - apart.distance, apart.normal};
    });
}

Overlap plane_overlap(const Scene& scene, BodyIndex body, const colliders::Plane& plane) {
    const BodyKind& kind = scene.kind_of(body);
    double reach = kind.radius;
    if (!kind.is_ball()) {
        const Vec3 down = rotate(inverse(orientation_of(scene, body)), -plane.normal);
        reach = -infinity;
        for (const auto& [convex, pose] : kind.solid->parts) {
            const Vec3 lowest = convex.support(transpose_times(pose.rotation, down));
            reach = std::max(reach, dot(pose.to_world(lowest), down));
        }
    }
    return {reach - dot(scene.bodies.positions[body] - plane.point, plane.normal), plane.normal};
}

Overlap circle_overlap(const Scene& scene, BodyIndex body, const colliders::Circle& circle) {
    const BodyKind& kind = scene.kind_of(body);
    Vec3 inward = circle.center - center_of(scene, body);
    if (scene.balls_fly()) inward.z = 0;
    const double bound = length(inward) + kind.radius;
    if (kind.is_ball() || bound <= circle.radius) return {bound - circle.radius, unit(inward)};

    return deepest_of(scene, body, [&](const PlacedCollider& own) -> Overlap {
        const Vec3 center = own.pose.to_local(circle.center);
        std::vector<Vec3> points;
        outermost_points(own.convex, center, points);
        double farthest = 0;
        for (const Vec3 point : points) farthest = std::max(farthest, length(point - center));
        return {farthest + own.convex.rounding() - circle.radius, unit(inward)};
    });
}

Overlap jaw_overlap(const Scene& scene, BodyIndex ball, const colliders::Jaw& jaw) {
    const Vec3 offset = horizontal(scene.bodies.positions[ball] - jaw.center);
    return {scene.kind_of(ball).radius + jaw.radius - length(offset), unit(offset)};
}

Overlap segment_overlap(const Scene& scene, BodyIndex body, const colliders::Segment& segment,
                        double reach) {
    const Vec3 from = segment.from;
    const Vec3 to = segment.to;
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
    return convex_overlap(scene, body, {sheet, pose, 0});
}

Overlap arc_overlap(const Scene& scene, BodyIndex body, const colliders::Arc& arc) {
    const Vec3 center = horizontal(center_of(scene, body));
    const Vec3 offset = center - arc.nearest_to(center);
    return {(scene.kind_of(body).is_ball() ? scene.kind_of(body).radius : 0) - length(offset),
            unit(offset == Vec3{} ? arc.center - center : offset)};
}

Overlap wall_overlap(const Scene& scene, BodyIndex body, const ColliderShape& shape, double reach) {
    return std::visit(
        Overloaded{
            [&](const colliders::Plane& plane) { return plane_overlap(scene, body, plane); },
            [&](const colliders::Circle& circle) { return circle_overlap(scene, body, circle); },
            [&](const colliders::Jaw& jaw) { return jaw_overlap(scene, body, jaw); },
            [&](const colliders::Segment& segment) {
                return segment_overlap(scene, body, segment, reach);
            },
            [](const colliders::Pocket& /*is not solid*/) {
                return Overlap{-infinity, {}};
            },
            [](const colliders::Sink& /*is not solid*/) {
                return Overlap{-infinity, {}};
            },
            [&](const colliders::Arc& arc) { return arc_overlap(scene, body, arc); },
            [](const colliders::Mesh&) -> Overlap {
                throw std::logic_error("no scenario writes a mesh wall");
            },
            [](const colliders::Ball& /*of a body*/) -> Overlap { not_of_a_wall(); },
            [](const colliders::ConvexPart& /*of a body*/) -> Overlap { not_of_a_wall(); }},
        shape);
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
        return deepest_of(scene, other, [&](PlacedCollider image) {
            image.pose.position += direct - offset;
            return convex_overlap(scene, body, image);
        });
    }
    const Vec3 normal = unit(scene.table ? horizontal(offset) : offset);
    if (normal != Vec3{}) return {depth, normal};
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
    if (const auto* sink = std::get_if<walls::Sink>(&wall.shape))
        return dot(position - sink->point, sink->normal) <= 0;
    const auto* pocket = std::get_if<walls::Pocket>(&wall.shape);
    if (pocket == nullptr) return false;
    const Vec3 offset = position - pocket->center;
    return length_squared(scene.table ? horizontal(offset) : offset) <= square(pocket->radius);
}

BroadPhase::BroadPhase(const Scene& scene, const BodySet& absent, const std::optional<Box>& region)
    : scene_(scene), centers_(scene_.body_count()) {
    if (scene_.body_count() <= most_without_grid) {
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

void BroadPhase::insert(BodyIndex body) {
    centers_[body] = scene_.space.wrap(center_of(scene_, body));
    if (grid_) {
        grid_->insert(body, centers_[body], scene_.kind_of(body).radius);
    } else {
        all_.push_back(body);
    }
}

const std::vector<BodyIndex>& BroadPhase::near(BodyIndex body, double reach) {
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
      only_table_walls_(scene_.table && !scene_.walls.empty() &&
                        scene_.walls.front().source == WallSource::table) {}

const std::vector<WallOverlap>& WallProbe::overlaps_of(BodyIndex body, double reach) {
    found_.clear();
    const Vec3 position = scene_.bodies.positions[body];
    const double radius = scene_.kind_of(body).radius;
    if (only_table_walls_ && is_well_inside(*scene_.table, position, radius + reach)) return found_;

    if (!is_prepared_) prepare();
    if (grid_) {
        grid_->find_near(horizontal(center_of(scene_, body)), radius + reach, near_);
        std::sort(near_.begin(), near_.end());
    }
    const auto probe = [&](const ColliderShape& shape, WallIndex wall) {
        Overlap overlap = wall_overlap(scene_, body, shape, reach);
        if (scene_.balls_fly() && scene_.walls[wall].is_cushion()) {
            // The cushion is no upright wall, but an edge at the height of its nose.
            const double beside = std::max(radius - overlap.depth, 0.0);
            overlap.depth = radius - length({beside, position.z - scene_.table->cushion.height, 0});
        }
        if (overlap.depth <= -reach) return;
        if (found_.empty() || found_.back().wall != wall) {
            found_.push_back({overlap, wall, is_one_sided(shape)});
        } else if (overlap.depth > found_.back().depth) {
            found_.back() = {overlap, wall, is_one_sided(shape)};
        }
    };
    for (const Collider& collider : others_) probe(collider.shape, collider.owner.index);
    for (const std::uint32_t index : near_) {
        const auto& [from, to, wall] = segments_[index];
        probe(colliders::Segment{from, to}, wall);
    }
    return found_;
}

void WallProbe::prepare() {
    is_prepared_ = true;
    // Walls repeat with a periodic box, so a body near its edge can lie on an image.
    std::vector<Vec3> shifts{Vec3{}};
    for (const Vec3 period : {scene_.space.period.x * unit_x, scene_.space.period.y * unit_y}) {
        if (period == Vec3{}) continue;
        for (const Vec3 shift : std::vector(shifts))
            shifts.insert(shifts.end(), {shift - period, shift + period});
    }
    std::vector<Collider> colliders;
    add_wall_colliders(scene_, colliders);
    for (const Collider& collider : colliders) {
        const auto* segment = std::get_if<colliders::Segment>(&collider.shape);
        if (segment == nullptr) {
            others_.push_back(collider);
            continue;
        }
        for (const Vec3 shift : shifts) {
            segments_.push_back({segment->from + shift, segment->to + shift, collider.owner.index});
        }
    }
    if (segments_.size() <= most_without_grid) {
        near_.resize(segments_.size());
        std::iota(near_.begin(), near_.end(), 0);
        return;
    }

    Grid::Plan plan{.space = {.dimensions = 2}};
    for (const auto& [from, to, wall] : segments_)
        plan.include((from + to) / 2, length(to - from) / 2);
    const auto smallest = std::ranges::min_element(scene_.kinds, {}, &BodyKind::radius);
    plan.smallest_radius = std::max(plan.smallest_radius, smallest->radius);  // of the searches
    grid_.emplace().reset(plan);
    for (std::uint32_t i = 0; i < segments_.size(); ++i) {
        const auto& [from, to, wall] = segments_[i];
        grid_->insert(i, (from + to) / 2, length(to - from) / 2);
    }
}

}  // namespace carom::assembly
