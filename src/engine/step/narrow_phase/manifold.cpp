#include "carom/engine/step/narrow_phase/manifold.hpp"

#include <vector>

#include "carom/engine/step/tuning.hpp"

namespace carom::step {
namespace {

/// A possible contact point: where it is on a's core, and the gap between the surfaces there.
struct Candidate {
    Vec3 point;
    double gap;
};

/// A convex polygon, a segment or a point. Each cut adds at most one corner.
struct Outline {
    std::vector<Vec3> points;
    Vec3 normal;

    /// Becomes the feature of a placed shape that faces `direction`.
    void find(const Convex& shape, const Pose& pose, Vec3 direction) {
        const Feature feature = shape.feature(transpose_times(pose.rotation, direction));
        points.clear();
        for (int index = 0; index < feature.count; ++index) {
            points.push_back(pose.to_world(feature.points[index]));
        }
        normal = pose.rotation * feature.normal;
    }
};

struct Workbench {
    Outline of_a;
    Outline of_b;
    std::vector<Vec3> spare;
    std::vector<Candidate> candidates;
    std::vector<Candidate> all_candidates;
};

/// Keeps the part of an outline that is behind a plane (Sutherland and Hodgman). A point within
/// `margin` of the plane is on it: else noise would decide whether two flush edges share a line.
void cut(std::vector<Vec3>& points, Vec3 origin, Vec3 outward, double margin,
         std::vector<Vec3>& spare) {
    const double flush = square(margin) * length_squared(outward);
    const auto height = [&](Vec3 point) {
        const double above = dot(point - origin, outward);
        return above * above <= flush ? 0 : above;
    };
    if (std::ranges::all_of(points, [&](Vec3 point) { return height(point) <= 0; })) return;
    spare.clear();
    const bool is_segment = points.size() == 2;  // its closing edge would repeat the first
    Vec3 from = is_segment ? points.front() : points.back();
    double from_height = height(from);
    for (const Vec3 to : points) {
        const double to_height = height(to);
        if ((from_height > 0) != (to_height > 0)) {
            spare.push_back(from + from_height / (from_height - to_height) * (to - from));
        }
        if (to_height <= 0) spare.push_back(to);
        from = to;
        from_height = to_height;
    }
    points.swap(spare);
}

/// Cuts `incident` down to what lies over `reference` as seen along `toward`, which leaves the
/// reference. Returns the normal of a plane through the reference, or zero if it is seen edge on.
Vec3 cut_to_fit(Outline& incident, const Outline& reference, Vec3 toward, double margin,
                std::vector<Vec3>& spare) {
    const std::vector<Vec3>& corners = reference.points;
    if (corners.size() == 2) {
        const Vec3 edge = corners[1] - corners[0];
        const Vec3 along = tangential(edge, toward);
        if (length_squared(along) <= square(tuning::least_alignment) * length_squared(edge))
            return {};
        cut(incident.points, corners[0], -along, margin, spare);
        cut(incident.points, corners[1], along, margin, spare);
        return tangential(toward, unit(edge));
    }
    if (dot(reference.normal, toward) < tuning::least_alignment) return {};
    Vec3 from = corners.back();
    for (const Vec3 to : corners) {
        cut(incident.points, from, cross(to - from, toward), margin, spare);
        from = to;
    }
    return reference.normal;
}

bool edges_cross(const Outline& a, const Outline& b, Vec3 normal) {
    if (a.points.size() != 2 || b.points.size() != 2) return false;
    const Vec3 along_a = tangential(a.points[1] - a.points[0], normal);
    const Vec3 along_b = tangential(b.points[1] - b.points[0], normal);
    return length_squared(cross(along_a, along_b)) >
           square(tuning::parallel_edges) * length_squared(along_a) * length_squared(along_b);
}

/// The corners of the region in which the facing sides of two solids lie over each other.
void add_common_corners(const PosedPair& shapes, Vec3 normal, Workbench& bench) {
    bench.of_a.find(*shapes.a.convex, shapes.pose_a(), normal);
    if (bench.of_a.points.size() < 2) return;
    bench.of_b.find(*shapes.b.convex, shapes.pose_b(), -normal);
    if (bench.of_b.points.size() < 2 || edges_cross(bench.of_a, bench.of_b, normal)) return;

    // The reference is a face rather than an edge, and then the one that is more square on.
    const auto merit = [](const Outline& outline, Vec3 toward) {
        return (outline.points.size() > 2 ? 2 : 0) + dot(outline.normal, toward);
    };
    const bool a_refers = merit(bench.of_a, normal) >= merit(bench.of_b, -normal);
    const Outline& reference = a_refers ? bench.of_a : bench.of_b;
    Outline& incident = a_refers ? bench.of_b : bench.of_a;
    const Vec3 toward = a_refers ? normal : -normal;
    const Vec3 plane =
        cut_to_fit(incident, reference, toward, tuning::noisy_gap * shapes.size(), bench.spare);
    if (plane == Vec3{}) return;

    const double slant = 1 / dot(plane, toward);
    for (const Vec3 point : incident.points) {
        const double height = dot(point - reference.points[0], plane) * slant;
        bench.candidates.push_back({a_refers ? point - height * normal : point,
                                    height - shapes.a.rounding - shapes.b.rounding});
    }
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
            if (width <= gap.width + shapes.size() / 4) candidates.push_back({point, width});
        }
        drop_shielded(candidates, bench.all_candidates);
    } else if (shapes.a.convex && shapes.b.type == ShapeType::plane) {
        bench.of_a.find(*shapes.a.convex, shapes.pose_a(), gap.normal);
        for (const Vec3 point : bench.of_a.points) {
            candidates.push_back({point, dot(gap.normal, shapes.offset - point) - rounding});
        }
    } else if (shapes.a.convex && shapes.b.convex) {
        add_common_corners(shapes, gap.normal, bench);
    }
    // Curved shapes have no corners, and a rim's nearest point may lie between two.
    const double deep_enough = gap.width + tuning::level_gaps * shapes.size();
    if (std::ranges::none_of(candidates, [&](auto& one) { return one.gap <= deep_enough; })) {
        const Vec3 point = shapes.a.convex ? gap.point - rounding * gap.normal : Vec3{};
        candidates.push_back({point, gap.width});
    }
}

/// How much a point would add to those chosen: the area between it and the edge that it lies
/// outside of, or where it adds none, a little for its distance. Zero for a repeated point.
double spread_added(Vec3 point, std::span<const Candidate> chosen, Vec3 normal, double size) {
    double nearest = infinity;
    for (const Candidate& one : chosen) {
        nearest = std::min(nearest, length_squared(point - one.point));
    }
    if (nearest <= square(tuning::same_point * size)) return 0;
    if (chosen.size() == 1) return nearest;

    const auto area = [&](std::size_t from, std::size_t to, Vec3 apex) {
        return dot(cross(chosen[to].point - chosen[from].point, apex - chosen[from].point), normal);
    };
    double added = std::abs(area(0, 1, point));
    if (chosen.size() == 3) {
        const double outward = area(0, 1, chosen[2].point) > 0 ? -1 : 1;
        added = std::max({0.0, outward * area(0, 1, point), outward * area(1, 2, point),
                          outward * area(2, 0, point)});
    }
    return added + tuning::same_point * nearest;
}

/// Moves the best few to the front and returns their number: the deepest, then those level with
/// it, then the others, each time the one that spreads the contact most.
int choose(std::vector<Candidate>& candidates, Vec3 normal, double size) {
    std::swap(candidates.front(), *std::ranges::min_element(candidates, {}, &Candidate::gap));
    const std::size_t most = std::min<std::size_t>(candidates.size(), Manifold::capacity);
    std::size_t count = 1;
    for (const double widest : {candidates.front().gap + tuning::noisy_gap * size, infinity}) {
        while (count < most) {
            std::size_t best = 0;
            double best_spread = 0;
            for (std::size_t index = count; index < candidates.size(); ++index) {
                if (candidates[index].gap > widest) continue;
                const double spread =
                    spread_added(candidates[index].point, {candidates.data(), count}, normal, size);
                if (spread > best_spread) {
                    best = index;
                    best_spread = spread;
                }
            }
            if (best == 0) break;
            std::swap(candidates[count++], candidates[best]);
        }
    }
    return static_cast<int>(count);
}

ContactPoint point_at(const Candidate& candidate, const PosedPair& shapes, Vec3 normal) {
    const auto [on_a, width] = candidate;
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

FollowedPoints follow(const Manifold& manifold, const PosedPair& later, Vec3 normal, double moved) {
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
        if (curved && deeper > tuning::level_gaps * size) followed.travel[place] = way;
    }
    return followed;
}

void rebuild(Manifold& manifold, const PosedPair& shapes, const Gap& gap) {
    Workbench& bench = workbench();
    list_candidates(shapes, gap, bench);

    Manifold old = manifold;
    manifold.count = choose(bench.candidates, gap.normal, shapes.size());
    for (int index = 0; index < manifold.count; ++index)
        manifold.points[index] = point_at(bench.candidates[index], shapes, gap.normal);
    for (const ContactPoint& before : old.used()) {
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
