#include "carom/model/assembly/clearance.hpp"

#include <algorithm>

#include "carom/geometry/composite_query.hpp"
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

/// A shape where it is: a convex core, grown by a radius if it is a ball, or else a composite.
struct PlacedShape {
    const Convex* convex = nullptr;
    const Composite* composite = nullptr;
    Pose pose{};
    double grown = 0;
};

PlacedShape placed_shape(const Scene& scene, BodyIndex body) {
    static const Convex flat_point(shapes::Point{}, 2);
    static const Convex point(shapes::Point{}, 3);
    const BodyKind& kind = scene.kind_of(body);
    const Vec3 position = scene.bodies.positions[body];
    if (kind.is_ball())
        return {scene.dimensions() == 2 ? &flat_point : &point, nullptr, {position}, kind.radius};
    const Composite* composite = kind.solid->composite.get();
    return {composite == nullptr ? &kind.solid->convex : nullptr,
            composite,
            {position, to_matrix(orientation_of(scene, body))}};
}

Overlap shape_overlap(const PlacedShape& own, const PlacedShape& other, double reach) {
    const double grown = own.grown + other.grown;
    const auto overlap_from = [&](const Separation& apart) {
        return Overlap{grown - apart.distance, apart.normal};
    };
    if (own.convex != nullptr && other.convex != nullptr)
        return overlap_from(signed_distance(*other.convex, other.pose, *own.convex, own.pose));

    std::optional<Composite> lone_part;
    const auto composite_of = [&](const PlacedShape& shape) -> const Composite& {
        return shape.composite != nullptr ? *shape.composite : lone_part.emplace(*shape.convex);
    };
    return overlap_from(signed_distance(composite_of(other), other.pose, composite_of(own),
                                        own.pose, {.limit = grown + reach}));
}

Overlap plane_overlap(const Scene& scene, BodyIndex body, const colliders::Plane& plane) {
    const BodyKind& kind = scene.kind_of(body);
    double reach = kind.radius;
    if (!kind.is_ball()) {
        const Vec3 down = rotate(inverse(orientation_of(scene, body)), -plane.normal);
        reach = dot(kind.solid->support(down), down);
    }
    return {reach - dot(scene.bodies.positions[body] - plane.point, plane.normal), plane.normal};
}

/// From a point in the solid's own frame.
double farthest_distance(const Solid& solid, Vec3 from) {
    double farthest = 0;
    std::vector<Vec3> points;
    for (const auto& [convex, pose] : solid.parts) {
        const Vec3 local = pose.to_local(from);
        outermost_points(convex, local, points);
        for (const Vec3 point : points)
            farthest = std::max(farthest, length(point - local) + convex.rounding());
    }
    if (!solid.composite) return farthest;
    for (const auto& mesh : solid.composite->meshes()) {
        for (const Vec3 point : mesh->points()) farthest = std::max(farthest, length(point - from));
    }
    return farthest;
}

Overlap circle_overlap(const Scene& scene, BodyIndex body, const colliders::Circle& circle) {
    const BodyKind& kind = scene.kind_of(body);
    const Vec3 direct = circle.center - center_of(scene, body);
    Vec3 inward = scene.space.shortest(direct);
    const Vec3 image = circle.center + (inward - direct);
    if (scene.balls_fly()) inward.z = 0;
    const double bound = length(inward) + kind.radius;
    if (kind.is_ball() || bound <= circle.radius) return {bound - circle.radius, unit(inward)};

    const Vec3 center = placed_shape(scene, body).pose.to_local(image);
    return {farthest_distance(*kind.solid, center) - circle.radius, unit(inward)};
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
    return shape_overlap(placed_shape(scene, body), {&sheet, nullptr, pose}, reach);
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

Overlap mesh_overlap(const Scene& scene, BodyIndex body, const colliders::Mesh& wall,
                     double reach) {
    const BodyKind& kind = scene.kind_of(body);
    const Vec3 center = wall.pose.to_local(center_of(scene, body));
    const double depth = kind.radius - gap_between(wall.mesh->tree().bounds(), center);
    if (depth <= -reach) return {depth, {}};
    const Composite surface = Composite::surface(wall.mesh);
    return shape_overlap(placed_shape(scene, body), {nullptr, &surface, wall.pose}, reach);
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
        PlacedShape image = placed_shape(scene, other);
        image.pose.position += direct - offset;
        return shape_overlap(placed_shape(scene, body), image, reach);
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
            [&](const colliders::Mesh& mesh) { return mesh_overlap(scene, body, mesh, reach); },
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

Vec3 point_within(const Scene& scene, BodyIndex body) {
    const BodyKind& kind = scene.kind_of(body);
    if (kind.is_ball() || !kind.solid->composite) return center_of(scene, body);
    const Pose pose = placed_shape(scene, body).pose;
    if (kind.solid->parts.empty()) return pose.to_world(kind.solid->composite->inner_points()[0]);
    const ConvexPart& part = kind.solid->parts.front();
    return pose.to_world(part.pose.to_world(part.convex.mass_properties().center));
}

Box extent_of(const BodyKind& kind, Quaternion orientation) {
    if (kind.is_ball()) return {-kind.radius * Vec3{1, 1, 1}, kind.radius * Vec3{1, 1, 1}};
    const BoundingBox box = kind.solid->bounding_box({{}, to_matrix(orientation)});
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
    const Vec3 offset = scene.space.shortest(position - pocket->center);
    return length_squared(scene.table ? horizontal(offset) : offset) <= square(pocket->radius);
}

}  // namespace carom::assembly
