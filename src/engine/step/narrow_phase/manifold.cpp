#include "carom/engine/step/narrow_phase/manifold.hpp"

#include <vector>

#include "carom/engine/step/narrow_phase/patchwork.hpp"
#include "carom/engine/step/narrow_phase/polygons.hpp"
#include "carom/engine/step/tuning.hpp"

namespace carom::step {
namespace {

struct Workbench {
    Outline of_a;
    Outline of_b;
    std::vector<Vec3> spare;
    std::vector<Candidate> candidates;
    std::vector<Candidate> all_candidates;
};

/// Makes `outline` the feature that faces `direction`, of a proxy whose body has this pose.
void find_feature(const Proxy& proxy, const Pose& body, Vec3 direction, Outline& outline) {
    if (!proxy.sides.empty()) return find_facing_side(proxy.sides, body, direction, outline);
    outline.find(*proxy.convex, proxy.placed(body.position, body.rotation), direction);
}

/// The corners of the region in which the facing sides of two solids lie over each other.
void add_facing_corners(const PosedPair& shapes, Vec3 normal, Workbench& bench) {
    find_feature(shapes.a, {{}, shapes.rotation_a}, normal, bench.of_a);
    if (bench.of_a.points.size() < 2) return;
    find_feature(shapes.b, {shapes.center_b(), shapes.rotation_b}, -normal, bench.of_b);
    if (bench.of_b.points.size() < 2 || edges_cross(bench.of_a, bench.of_b, normal)) return;
    add_common_corners(bench.of_a, bench.of_b, normal, {shapes.a.rounding, shapes.b.rounding},
                       tuning::noisy_gap * shapes.size(), bench.spare, bench.candidates);
}

/// Drops each point that lies behind a deeper one, more above it than beside it, as the upper
/// corners of a plate do. It cannot land first, but would take the place of one that can.
void drop_shielded(std::vector<Candidate>& candidates, std::vector<Candidate>& all) {
    all = candidates;
    std::erase_if(candidates, [&](const Candidate& one) {
        return std::ranges::any_of(all, [&](const Candidate& other) {
            const double above = one.gap - other.gap;
            return above > 0 && 2 * above * above > length_squared(one.point - other.point);
        });
    });
}

void list_candidates(const PosedPair& shapes, const Gap& gap, Workbench& bench) {
    std::vector<Candidate>& candidates = bench.candidates;
    const double rounding = shapes.a.rounding;
    candidates.clear();
    if (shapes.b.type == ShapeType::circle) {
        outermost_points(shapes, bench.spare);
        if (shapes.a.convex && shapes.a.convex->polytope() == nullptr && shapes.offset != Vec3{}) {
            // A rim has one outermost point, but lies flat in a sphere on many.
            bench.of_a.find(*shapes.a.convex, shapes.pose_a(), -shapes.offset);
            if (bench.of_a.points.size() > 2)
                bench.spare.insert(bench.spare.end(), bench.of_a.points.begin(),
                                   bench.of_a.points.end());
        }
        for (const Vec3 point : bench.spare) {
            const double width = shapes.b.radius - rounding - length(point - shapes.offset);
            if (width <= gap.width + tuning::hollow_reach * shapes.size())
                candidates.push_back({point, width});
        }
        drop_shielded(candidates, bench.all_candidates);
    } else if (shapes.a.convex && shapes.b.type == ShapeType::plane) {
        find_feature(shapes.a, {{}, shapes.rotation_a}, gap.normal, bench.of_a);
        for (const Vec3 point : bench.of_a.points) {
            candidates.push_back({point, dot(gap.normal, shapes.offset - point) - rounding});
        }
    } else if (shapes.a.convex && shapes.b.convex) {
        add_facing_corners(shapes, gap.normal, bench);
    }
    // Curved shapes have no corners, and a rim's nearest point may lie between two.
    const double deep_enough = gap.width + tuning::level_gaps * shapes.size();
    if (std::ranges::none_of(candidates, [&](auto& one) { return one.gap <= deep_enough; })) {
        const Vec3 point = shapes.a.convex ? gap.point - rounding * gap.normal : Vec3{};
        candidates.push_back({point, gap.width});
    }
}

ContactPoint point_at(const Candidate& candidate, const PosedPair& shapes, Vec3 normal) {
    const Vec3 on_a = candidate.point;
    const double width = candidate.gap;
    const Vec3 on_b = on_a + (width + shapes.a.rounding + shapes.b.rounding) * normal;
    return {transpose_times(shapes.rotation_a, on_a),
            shapes.b.type == ShapeType::ball
                ? Vec3{}
                : transpose_times(shapes.rotation_b, on_b - shapes.offset)};
}

bool is_curved(const Proxy& proxy) { return proxy.convex && proxy.convex->polytope() == nullptr; }

Workbench& workbench() {
    thread_local Workbench bench;
    return bench;
}

}  // namespace

std::span<const Candidate> candidates_of(const PosedPair& shapes, const Gap& gap) {
    list_candidates(shapes, gap, workbench());
    return workbench().candidates;
}

FollowedPoints follow(const Manifold& manifold, const PosedPair& later, Vec3 normal, double moved) {
    if (manifold.patchwork) return follow_patchwork(manifold, later, moved);
    FollowedPoints followed;
    const auto carry_all = [&](Vec3 along) {
        for (int place = 0; place < manifold.count; ++place)
            followed.points[place] = world_point(manifold.points[place], later, along);
    };
    // Corners and balls on a plane are where they were on the body, and the normal is the plane's.
    if (later.b.type == ShapeType::plane) normal = -later.axis_b();
    const bool curved = is_curved(later.a) || is_curved(later.b);
    const bool is_fixed =
        moved <= tuning::negligible_move || (later.b.type == ShapeType::plane && !curved);
    const Gap gap = is_fixed ? Gap{} : gap_between(later, normal, infinity, Care::exact);
    if (dot(gap.normal, normal) < tuning::same_face) {
        carry_all(normal);
        return followed;
    }
    carry_all(gap.normal);

    Workbench& bench = workbench();
    list_candidates(later, gap, bench);
    const double size = later.size();
    for (int place = 0; place < manifold.count; ++place) {
        // A point that slides stays where it is on one shape; one that rolls, on neither.
        const ContactPoint& before = manifold.points[place];
        ContactPoint nearest;
        double way = infinity;
        for (const Candidate& candidate : bench.candidates) {
            const ContactPoint point = point_at(candidate, later, gap.normal);
            const double on_a = length(point.on_a - before.on_a);
            const double on_b = length(point.on_b - before.on_b);
            const double shift = later.b.convex ? std::min(on_a, on_b) : on_a;
            if (shift >= way) continue;
            way = shift;
            nearest = point;
        }
        const WorldPoint found = world_point(nearest, later, gap.normal);
        const double deeper = followed.points[place].gap - found.gap;
        const bool stays = way <= tuning::level_gaps * size;
        if (!stays && (deeper <= 0 || way > tuning::farthest_following * size)) continue;
        followed.points[place] = found;
        if (curved && deeper > tuning::level_gaps * size)
            followed.travel = std::max(followed.travel, way);
    }
    return followed;
}

void rebuild(Manifold& manifold, const PosedPair& shapes, const Gap& gap) {
    Workbench& bench = workbench();
    list_candidates(shapes, gap, bench);

    std::array<ContactPoint, Manifold::capacity> old;
    const auto end = std::ranges::copy(manifold.used(), old.begin()).out;
    manifold.count = choose(bench.candidates, gap.normal, shapes.size());
    for (int index = 0; index < manifold.count; ++index)
        manifold.points[index] = point_at(bench.candidates[index], shapes, gap.normal);
    for (const ContactPoint& before : std::span(old.begin(), end)) {
        if (before.force == 0) continue;
        const std::span<ContactPoint> points = manifold.used();
        ContactPoint& heir = *std::ranges::min_element(points, {}, [&](const ContactPoint& point) {
            return length_squared(point.on_a - before.on_a);
        });
        heir.force += before.force;
        heir.friction += before.friction;
    }
}

}  // namespace carom::step
