#include "carom/analysis/check/near_misses.hpp"

#include <algorithm>
#include <cmath>

#include "carom/geometry/triangle_mesh.hpp"

namespace carom {
namespace {

/// Where a body's centre is from the core of something else, and how far from it they touch.
struct Standoff {
    Vec3 offset;
    double reach = 0;

    [[nodiscard]] double gap() const { return length(offset) - reach; }
};

/// The point nearest to the origin on the line from `a` to `b`.
Vec3 nearest_between(Vec3 a, Vec3 b) {
    const double span = length_squared(b - a);
    return span == 0 ? a : a + std::clamp(-dot(a, b - a) / span, 0.0, 1.0) * (b - a);
}

void keep_nearer(std::optional<Standoff>& nearest, const std::optional<Standoff>& other) {
    if (other && (!nearest || other->gap() < nearest->gap())) nearest = other;
}

/// Absent for a kind of wall that gives no guidance.
std::optional<Standoff> standoff_from(const Wall& wall, Vec3 center, double radius, bool on_table) {
    if (const auto* plane = std::get_if<walls::Plane>(&wall.shape)) {
        return Standoff{dot(center - plane->point, plane->normal) * plane->normal, radius};
    }
    if (const auto* sink = std::get_if<walls::Sink>(&wall.shape)) {
        return Standoff{dot(center - sink->point, sink->normal) * sink->normal, 0};
    }
    if (const auto* arc = std::get_if<walls::Arc>(&wall.shape)) {
        return Standoff{horizontal(center) - arc->nearest_to(center), radius};
    }
    if (const auto* mesh = std::get_if<walls::Mesh>(&wall.shape)) {
        const Vec3 nearest = mesh->mesh->nearest_point(mesh->pose.to_local(center));
        return Standoff{center - mesh->pose.to_world(nearest), radius};
    }
    if (const auto* pocket = std::get_if<walls::Pocket>(&wall.shape)) {
        const Vec3 offset = center - pocket->center;
        return Standoff{on_table ? horizontal(offset) : offset, pocket->radius};
    }
    if (const auto* circle = std::get_if<walls::Circle>(&wall.shape)) {
        const Vec3 offset = center - circle->center;
        const Vec3 outward = offset == Vec3{} ? unit_x : unit(offset);
        return Standoff{offset - circle->radius * outward, radius};
    }
    const auto* line = std::get_if<walls::Polyline>(&wall.shape);
    std::optional<Standoff> nearest;
    if (line == nullptr) return nearest;
    const std::vector<Vec3>& points = line->points;
    for (std::size_t at = line->closed ? 0 : 1; at < points.size(); ++at) {
        const Vec3 from = points[(at + points.size() - 1) % points.size()];
        keep_nearer(nearest, Standoff{nearest_between(horizontal(center - from),
                                                      horizontal(center - points[at])),
                                      radius});
    }
    return nearest;
}

}  // namespace

void NearMisses::watch(BodyIndex body, const std::string& other) {
    Watch& added = watches_.emplace_back(Watch{body, other, scene_.bodies.ids.find(other)});
    for (const Wall& wall : scene_.walls) {
        if (other.empty() ? wall.is_pocket() : wall.id == other) added.other_walls.push_back(&wall);
    }
}

double NearMisses::gap(BodyIndex body, const std::string& other) const {
    for (const Watch& watch : watches_) {
        if (watch.body == body && watch.other == other) return std::max(watch.least_gap, 0.0);
    }
    return infinity;
}

void NearMisses::on_impact(std::span<const Collision> collisions, const Snapshot& state) {
    for (Watch& watch : watches_) {
        const auto is_watched = [&](BodyIndex body) {
            return body == watch.body || body == watch.other_body;
        };
        const bool has_turned = std::ranges::any_of(collisions, [&](const Collision& row) {
            return is_watched(row.a) || (row.kind == CollisionKind::body && is_watched(row.b));
        });
        if (has_turned) look_at(watch, state);
    }
}

void NearMisses::look(const Snapshot& state) {
    double wait = infinity;
    for (Watch& watch : watches_) wait = std::min(wait, look_at(watch, state));
    next_look_ = std::max(state.time() + wait, std::nextafter(state.time(), infinity));
}

double NearMisses::look_at(Watch& watch, const Snapshot& state) const {
    const BodyState body = state.body(watch.body);
    if (body.motion == Motion::waiting) return infinity;
    const double radius = scene_.kind_of(watch.body).radius;
    Vec3 velocity = body.velocity;
    std::optional<Standoff> nearest;
    if (watch.other_body) {
        const BodyState other = state.body(*watch.other_body);
        if (other.motion == Motion::waiting) return infinity;
        velocity -= other.velocity;
        nearest = {scene_.space.shortest(body.position - other.position),
                   radius + scene_.kind_of(*watch.other_body).radius};
    }
    const double elapsed = state.time() - scene_.settings.start_time;
    for (const Wall* wall : watch.other_walls) {
        const Drive drive = wall->moves() ? *wall->drive : Drive{};
        std::optional<Standoff> standoff = standoff_from(
            *wall, drive.origin_of(body.position, elapsed), radius, scene_.table.has_value());
        if (!standoff || (nearest && nearest->gap() <= standoff->gap())) continue;
        nearest = {rotate(drive.turn_at(elapsed), standoff->offset), standoff->reach};
        velocity = body.velocity - drive.velocity_of(body.position - nearest->offset, elapsed);
    }
    if (!nearest) return infinity;

    // If they were closing and now are not, they were nearest on the way.
    const bool is_closing = dot(nearest->offset, velocity) < 0;
    const Vec3 least = watch.last_offset && !is_closing
                           ? nearest_between(*watch.last_offset, nearest->offset)
                           : nearest->offset;
    watch.least_gap = std::min(watch.least_gap, length(least) - nearest->reach);
    watch.last_offset = is_closing ? std::optional(nearest->offset) : std::nullopt;
    if (watch.least_gap <= 0 || body.pocket) return infinity;

    // The next look is when they may have moved by half their distance d: v t + g t^2 / 2 = d / 2.
    const double distance = length(nearest->offset);
    const double speed = length(velocity);
    const double fall = scene_.table || body.motion == Motion::resting ? 0 : length(scene_.gravity);
    const double pace = speed + std::sqrt(speed * speed + fall * distance);
    return pace > 0 && std::isfinite(distance) ? distance / pace : infinity;
}

}  // namespace carom
