#include "carom/model/assembly/clearance.hpp"

#include <algorithm>

#include "carom/geometry/query.hpp"
#include "carom/geometry/shapes/outermost.hpp"
#include "carom/math/random.hpp"
#include "carom/model/contact.hpp"
#include "carom/model/overloaded.hpp"

namespace carom::assembly {
namespace {

/// A chord stands for an arc if it strays by at most this share of a body's radius: a tenth of the
/// overlap that counts as touching.
constexpr double chord_error = typed_overlap / 10;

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

/// A ball is measured exactly. Any other body meets chords, which are halved wherever it is near.
Overlap arc_overlap(const Scene& scene, BodyIndex body, const colliders::Arc& arc, double reach) {
    const BodyKind& kind = scene.kind_of(body);
    const Vec3 center = horizontal(center_of(scene, body));
    const Vec3 offset = center - arc.nearest_to(center);
    const double depth = kind.radius - length(offset);
    if (kind.is_ball() || depth <= -reach || kind.radius == 0)
        return {depth, unit(offset == Vec3{} ? arc.center - center : offset)};

    // 1 - cos(x) is at most x^2 / 2.
    const double sagitta = arc.radius * square(arc.sweep) / 8;
    if (sagitta <= chord_error * std::min(kind.radius, arc.radius))
        return segment_overlap(scene, body, {arc.ends()[0], arc.ends()[1]}, reach);
    const auto [from, to] = arc.ends_deg;
    const auto part = [&](double low, double high) {
        return arc_overlap(scene, body, colliders::Arc::between(arc.center, arc.radius, low, high),
                           reach);
    };
    const Overlap first = part(from, (from + to) / 2);
    const Overlap second = part((from + to) / 2, to);
    return first.depth >= second.depth ? first : second;
}

}  // namespace

Overlap overlap_of(const Scene& scene, BodyIndex body, BodyIndex other, double reach) {
    const BodyKind& kind = scene.kind_of(body);
    const BodyKind& other_kind = scene.kind_of(other);
    if (!collide(kind.material.named, other_kind.material.named)) return {-infinity, {}};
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
            [&](const colliders::Arc& arc) { return arc_overlap(scene, body, arc, reach); },
            [](const colliders::Mesh&) {
                return Overlap{-infinity, {}};
            },
            [](const colliders::Ball& /*of a body*/) -> Overlap { not_of_a_wall(); },
            [](const colliders::ConvexPart& /*of a body*/) -> Overlap { not_of_a_wall(); }},
        shape);
}

bool collide(const NamedMaterial* a, const NamedMaterial* b) {
    const PairRule* rule = a != nullptr ? a->rule_for(b) : nullptr;
    return rule == nullptr || rule->collide;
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

bool takes(const Scene& scene, const WallShape& wall, Vec3 position) {
    if (const auto* sink = std::get_if<walls::Sink>(&wall))
        return dot(position - sink->point, sink->normal) <= 0;
    const auto* pocket = std::get_if<walls::Pocket>(&wall);
    if (pocket == nullptr) return false;
    const Vec3 offset = position - pocket->center;
    return length_squared(scene.table ? horizontal(offset) : offset) <= square(pocket->radius);
}

}  // namespace carom::assembly
