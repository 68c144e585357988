#include "carom/engine/event/barrier.hpp"

#include "carom/engine/event/flight.hpp"
#include "carom/math/polynomial.hpp"
#include "carom/math/portable.hpp"

namespace carom::event {
namespace {

using Type = Barrier::Type;

/// The ball against the face of a flat barrier whose normal is `facing`.
Proximity against_face(const Barrier& barrier, Vec3 facing, const BallPath& path, double radius) {
    return {-facing, dot(path.position - barrier.point, facing) - radius,
            -dot(path.velocity, facing), -dot(path.acceleration, facing)};
}

RoundContact against_round(const Barrier& barrier, const BallPath& path, double radius,
                           bool inside) {
    BallPath relative{barrier.point - path.position, -path.velocity, -path.acceleration};
    if (barrier.upright) relative.position.z = relative.velocity.z = relative.acceleration.z = 0;
    const double reach = barrier.type == Type::pocket ? 0 : inside ? -radius : radius;
    return {relative, barrier.size + reach, inside};
}

/// Whether a ball there would meet the hollow side.
bool is_inside(const Barrier& barrier, Vec3 position) {
    return barrier.type == Type::circle ||
           (barrier.type == Type::arc &&
            length_squared(horizontal(position - barrier.point)) < square(barrier.size));
}

/// Against one side of an arc. A ball may pass through the rest of its circle, and come back.
double time_to_arc(const Barrier& barrier, bool inside, const BallPath& path, double radius,
                   const Tolerances& tolerances, double horizon) {
    constexpr int most_crossings = 3;  // a parabola enters a circle twice, and may start in it
    constexpr double never_idle = -infinity;  // where there is no surface, nothing lies on it
    const auto is_beside = [&](Vec3 position) {
        return is_inside(barrier, position) == inside && barrier.faces(position, tolerances);
    };
    const double force = largest_magnitude(path.acceleration);
    double time = 0;
    for (int crossing = 0; crossing < most_crossings; ++crossing) {
        const BallPath start = path.after(time);
        Tolerances applied = tolerances;
        if (!is_beside(start.position)) applied.speed = never_idle;
        time += time_to_contact(against_round(barrier, start, radius, inside), force, applied,
                                horizon - time);
        if (time == infinity) break;
        const BallPath then = path.after(time);
        if (is_beside(then.position)) return time;

        RoundContact way_out = against_round(barrier, then, radius + tolerances.slop, inside);
        way_out.inside = !inside;
        time += time_to_contact(way_out, force, {.speed = never_idle}, horizon - time);
        if (time == infinity) break;
    }
    return infinity;
}

bool meets_in_the_air(const Barrier& barrier, const BallPath& path, double radius) {
    return barrier.nose_height > 0 && is_airborne(path.position, path.velocity, radius);
}

Proximity against_nose(const Barrier& barrier, const BallPath& path, double radius) {
    const Proximity nearest = barrier.nearest(path.position, radius);
    return {nearest.normal, nearest.gap, dot(path.velocity, nearest.normal),
            dot(path.acceleration, nearest.normal)};
}

/// Conservative advancement. A piece of the nose is convex, so the ball cannot reach it before it
/// reaches the tangent plane at the nearest point. Like Newton's method, this closes in fast.
double time_to_nose(const Barrier& barrier, const BallPath& path, double radius,
                    const Tolerances& tolerances, double horizon) {
    constexpr int most_advances = 100;  // only a graze takes more than a few
    const double force = largest_magnitude(path.acceleration);
    double time = 0;
    for (int advance = 0; advance < most_advances; ++advance) {
        const Proximity plane = against_nose(barrier, path.after(time), radius);
        const double wait = time_to_contact(plane, force, tolerances, horizon - time);
        if (wait == infinity) return infinity;
        const bool touches = plane.gap <= tolerances.touching && plane.closing_speed > 0;
        if (touches || time + wait == time) return time + wait;
        time += wait;
    }
    return time;
}

BoundingBox box_of(const Barrier& barrier) {
    if (barrier.is_one_sided()) return unbounded_box;
    const bool is_segment = barrier.type == Type::segment;
    const Vec3 end = is_segment ? barrier.point + barrier.size * barrier.along[0] : barrier.point;
    const double radius = is_segment ? 0 : barrier.size;
    const Vec3 margin{radius, radius, barrier.upright ? infinity : radius};
    return {min_by_axis(barrier.point, end) - margin, max_by_axis(barrier.point, end) + margin};
}

/// Adds the barriers of one collider.
struct BarrierMaker {
    std::vector<Barrier>& barriers;
    std::uint32_t collider;
    bool on_table;

    void operator()(const colliders::Plane& plane) const {
        barriers.push_back({Type::plane, false, collider, plane.point, plane.normal});
    }
    void operator()(const colliders::Circle& circle) const {
        barriers.push_back({Type::circle, on_table, collider, circle.center, {}, circle.radius});
    }
    void operator()(const colliders::Pocket& pocket) const {
        barriers.push_back({Type::pocket, on_table, collider, pocket.center, {}, pocket.radius});
    }
    void operator()(const colliders::Jaw& jaw) const {
        barriers.push_back({Type::cylinder, true, collider, jaw.center, {}, jaw.radius});
    }

    /// A joint belongs to the segment that starts there.
    void operator()(const colliders::Segment& segment) const {
        const Vec3 ahead = horizontal(segment.to - segment.from);
        const Vec3 behind = horizontal(segment.before.value_or(segment.from) - segment.from);
        const Vec3 along = unit(ahead);
        barriers.push_back(
            {Type::cylinder, true, collider, segment.from, {}, 0, {along, unit(behind)}});
        if (ahead != Vec3{}) {
            barriers.push_back({Type::segment,
                                true,
                                collider,
                                segment.from,
                                cross(unit_z, along),
                                length(ahead),
                                {along}});
        }
        if (segment.after) return;
        const Vec3 back = unit(horizontal(segment.from - segment.to));
        barriers.push_back({Type::cylinder, true, collider, segment.to, {}, 0, {Vec3{}, back}});
    }

    void operator()(const colliders::Sink& sink) const {
        barriers.push_back({Type::sink, false, collider, sink.point, sink.normal});
    }
    void operator()(const colliders::Arc& arc) const {
        barriers.push_back({Type::arc, true, collider, arc.center, {}, arc.radius});
        barriers.back().arc = &arc;
        for (std::size_t end = 0; end < 2 && !arc.is_whole(); ++end) {
            const Vec3 inward = (end == 0 ? 1.0 : -1.0) * cross(unit_z, arc.end_directions[end]);
            barriers.push_back({Type::cylinder, true, collider, arc.ends()[end], {}, 0, {inward}});
        }
    }
    void operator()(const colliders::Mesh& /*wall*/) const {
        throw std::invalid_argument("the event solver takes no mesh walls; use the step solver");
    }
    void operator()(const colliders::Ball& /*of a body*/) const { not_of_a_wall(); }
    void operator()(const colliders::ConvexPart& /*of a body*/) const { not_of_a_wall(); }
};

/// Balls stray less than a quarter period from the box before they are wrapped, and reach less than
/// half a period farther; every image that lies that near is added.
void add_images(const Space& space, int axis, std::vector<Barrier>& barriers) {
    const double period = space.period[axis];
    const std::size_t count = barriers.size();
    for (std::size_t index = 0; index < count && period > 0; ++index) {
        const Barrier original = barriers[index];
        if (original.is_one_sided()) continue;
        if (axis == 2 && original.upright) continue;
        const double start = original.point[axis] - space.origin[axis];
        const bool is_segment = original.type == Type::segment;
        const double extent = is_segment ? original.size * original.along[0][axis] : 0;
        const double margin = 0.75 * period + (is_segment ? 0 : original.size);
        const double first = std::ceil((-margin - std::max(start, start + extent)) / period);
        const double last =
            std::floor((period + margin - std::min(start, start + extent)) / period);
        for (auto shift = static_cast<std::int64_t>(first);
             shift <= static_cast<std::int64_t>(last); ++shift) {
            if (shift == 0) continue;
            barriers.push_back(original);
            barriers.back().point[axis] += static_cast<double>(shift) * period;
        }
    }
}

void set_drive(Barrier& barrier, const Drive& drive) {
    const bool is_half_space = barrier.type == Type::plane || barrier.type == Type::sink;
    if (!is_half_space || drive.turns() || drive.surface_velocity != Vec3{}) {
        throw std::invalid_argument(
            "the event solver can only shift planes and sinks; use the step solver");
    }
    const Sway sway = sway_of(drive);
    barrier.drive = &drive;
    barrier.middle_shift = -portable::sin(drive.oscillation.phase) * sway.amplitude;
    barrier.swing = length(sway.amplitude);
    barrier.top_speed = length(drive.velocity) + sway.top_speed();
}

}  // namespace

bool Barrier::faces(Vec3 position, const Tolerances& tolerances) const {
    const Vec3 offset = position - point;
    if (type == Type::arc) {
        // A ball that comes along the tangent is this far from a tip before it has sunk by the
        // slop.
        const double crack_squared = 2 * size * tolerances.slop;
        return arc->holds(offset) || std::ranges::any_of(arc->end_directions, [&](Vec3 end) {
                   return dot(end, offset) > 0 && square(cross(end, offset).z) <= crack_squared;
               });
    }
    const double ahead = dot(offset, along[0]);
    if (type == Type::segment) return ahead >= -tolerances.slop && ahead <= size + tolerances.slop;
    return ahead <= 0 && dot(offset, along[1]) <= 0;
}

Proximity Barrier::proximity(const BallPath& path, double radius) const {
    if (type != Type::pocket && meets_in_the_air(*this, path, radius))
        return against_nose(*this, path, radius);
    if (!is_flat() && type != Type::sink)
        return against_round(*this, path, radius, is_inside(*this, path.position)).proximity();
    const bool behind = type == Type::segment && dot(path.position - point, normal) < 0;
    return against_face(*this, behind ? -normal : normal, path, radius);
}

Proximity Barrier::nearest(Vec3 position, double radius) const {
    if (is_one_sided() || type == Type::pocket) return proximity({position, {}, {}}, radius);
    Vec3 offset = horizontal(point - position);
    if (type == Type::segment) {
        offset += std::clamp(-dot(offset, along[0]), 0.0, size) * along[0];
    } else if (type == Type::arc) {
        offset += arc->nearest_to(arc->center - offset) - arc->center;
    } else if (size > 0) {
        offset *= std::max(1 - size / length(offset), 0.0);
    }
    if (nose_height > 0) offset.z = nose_height - position.z;
    return {unit(offset), length(offset) - radius};
}

double Barrier::time_to_reach(const BallPath& path, double radius, const Tolerances& tolerances,
                              double horizon) const {
    if (meets_in_the_air(*this, path, radius)) {
        if (type == Type::pocket || (type == Type::cylinder && size == 0)) return infinity;
        return time_to_nose(*this, path, radius, tolerances, horizon);
    }
    const double force = largest_magnitude(path.acceleration);
    if (type == Type::plane) {
        return time_to_contact(against_face(*this, normal, path, radius), force, tolerances,
                               horizon);
    }
    if (type == Type::sink) {
        const Proximity face = against_face(*this, normal, path, 0);
        if (face.gap < 0) return 0;
        return time_to_contact(face, force, {.touching = -infinity}, horizon);
    }
    if (type == Type::arc) {
        const double outside = time_to_arc(*this, false, path, radius, tolerances, horizon);
        if (radius >= size) return outside;
        return std::min(outside, time_to_arc(*this, true, path, radius, tolerances,
                                             std::min(outside, horizon)));
    }
    if (type == Type::segment) {
        double earliest = infinity;
        for (const Vec3 facing : {normal, -normal}) {
            const Proximity face = against_face(*this, facing, path, radius);
            const bool behind = face.gap < -radius;
            if (behind && (face.closing_speed >= 0 || face.closing_acceleration <= 0))
                continue;  // and stays so
            const double time =
                time_to_contact(face, force, tolerances, std::min(earliest, horizon));
            if (time == infinity) continue;
            const Vec3 there = path.position_after(time);
            if (dot(there - point, facing) > 0 && faces(there, tolerances)) earliest = time;
        }
        return earliest;
    }

    const RoundContact round = against_round(*this, path, radius, type == Type::circle);
    if (!round.inside &&
        !may_come_within(round.relative, round.reach + tolerances.touching, horizon)) {
        return infinity;
    }
    if (type == Type::pocket && length_squared(round.relative.position) < square(size)) return 0;
    const double time = time_to_contact(
        round, force, type == Type::pocket ? Tolerances{.touching = -size} : tolerances, horizon);
    return time < infinity && faces(path.position_after(time), tolerances) ? time : infinity;
}

Forecast Barrier::forecast(SwayingPath path, double radius, const Tolerances& tolerances,
                           double horizon) const {
    if (type == Type::plane || type == Type::sink) path.project_sways(normal, tolerances.slop);
    const auto find_nearest = [&](Vec3 position) {
        const Proximity near = nearest(position, takes_balls() ? 0 : radius);
        return NearestPoint{near.normal, near.gap, !is_hollow()};
    };
    return find_contact(path, tolerances, horizon, find_nearest,
                        [&](const BallPath& parabola, double within) {
                            return time_to_reach(parabola, radius, tolerances, within);
                        });
}

double Barrier::time_to_pass(const BallPath& path, const Tolerances& tolerances) const {
    if (type != Type::segment) return infinity;
    const double at = dot(path.position - point, along[0]);
    const double speed = dot(path.velocity, along[0]);
    const double half = dot(path.acceleration, along[0]) / 2;
    const double beyond = 2 * tolerances.slop;  // clear of the reach that `faces` allows
    return std::min(first_fall(std::array{at + beyond, speed, half}, infinity, 0),
                    first_fall(std::array{size + beyond - at, -speed, -half}, infinity, 0));
}

void make_barriers(const Scene& scene, std::span<const Collider> colliders,
                   std::vector<Barrier>& barriers) {
    barriers.clear();
    for (std::uint32_t index = 0; index < colliders.size(); ++index) {
        std::visit(BarrierMaker{barriers, index, scene.table.has_value()}, colliders[index].shape);
    }
    for (int axis = 0; axis < 3; ++axis) add_images(scene.space, axis, barriers);
    for (Barrier& barrier : barriers) {
        barrier.box = box_of(barrier);
        const Wall& wall = scene.walls[colliders[barrier.collider].owner.index];
        if (wall.drive) set_drive(barrier, *wall.drive);
        if (scene.balls_fly() && (wall.is_cushion() || wall.is_pocket()))
            barrier.nose_height = scene.table->cushion.height;
    }
}

}  // namespace carom::event
