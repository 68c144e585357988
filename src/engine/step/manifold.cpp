#include "carom/engine/step/manifold.hpp"

#include <vector>

namespace carom::step {
namespace {

/// Points whose gaps differ by less than this share of the size touch together.
constexpr double level_gaps = 1e-7;

/// Points closer than this share of the size are one.
constexpr double same_point = 1e-4;

/// A face whose normal has a smaller cosine with the contact's is seen edge on, and holds nothing.
constexpr double least_alignment = 0.1;

/// In 3D, two edges at an angle with a larger sine cross at one point.
constexpr double parallel_edges = 0.05;

/// A possible contact point: where it is on a's core, and the gap between the surfaces there.
struct Candidate {
    Vec3 point;
    double gap;
};

/// A convex polygon, a segment or a point. Each cut adds at most one corner.
struct Outline {
    std::vector<Vec3> points;
    Vec3 normal;

    void place(const Feature& feature, const Pose& pose) {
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

/// Keeps the part of an outline that is behind a plane (Sutherland and Hodgman).
void cut(std::vector<Vec3>& points, Vec3 origin, Vec3 outward, std::vector<Vec3>& spare) {
    const auto height = [&](Vec3 point) { return dot(point - origin, outward); };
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
Vec3 cut_to_fit(Outline& incident, const Outline& reference, Vec3 toward,
                std::vector<Vec3>& spare) {
    const std::vector<Vec3>& corners = reference.points;
    if (corners.size() == 2) {
        const Vec3 edge = corners[1] - corners[0];
        const Vec3 along = tangential(edge, toward);
        if (length_squared(along) <= square(least_alignment) * length_squared(edge)) return {};
        cut(incident.points, corners[0], -along, spare);
        cut(incident.points, corners[1], along, spare);
        return tangential(toward, unit(edge));
    }
    if (dot(reference.normal, toward) < least_alignment) return {};
    Vec3 from = corners.back();
    for (const Vec3 to : corners) {
        cut(incident.points, from, cross(to - from, toward), spare);
        from = to;
    }
    return reference.normal;
}

bool edges_cross(const Outline& a, const Outline& b, Vec3 normal) {
    if (a.points.size() != 2 || b.points.size() != 2) return false;
    const Vec3 along_a = tangential(a.points[1] - a.points[0], normal);
    const Vec3 along_b = tangential(b.points[1] - b.points[0], normal);
    return length_squared(cross(along_a, along_b)) >
           square(parallel_edges) * length_squared(along_a) * length_squared(along_b);
}

/// The corners of the region in which the facing sides of two solids lie over each other.
void add_common_corners(const Facing& facing, Vec3 normal, Workbench& bench) {
    bench.of_a.place(facing.a.convex->feature(transpose_times(facing.rotation_a, normal)),
                     facing.pose_a());
    if (bench.of_a.points.size() < 2) return;
    bench.of_b.place(facing.b.convex->feature(transpose_times(facing.rotation_b, -normal)),
                     facing.pose_b());
    if (bench.of_b.points.size() < 2 || edges_cross(bench.of_a, bench.of_b, normal)) return;

    // The reference is a face rather than an edge, and then the one that is more square on.
    const auto merit = [](const Outline& outline, Vec3 toward) {
        return (outline.points.size() > 2 ? 2 : 0) + dot(outline.normal, toward);
    };
    const bool a_refers = merit(bench.of_a, normal) >= merit(bench.of_b, -normal);
    const Outline& reference = a_refers ? bench.of_a : bench.of_b;
    Outline& incident = a_refers ? bench.of_b : bench.of_a;
    const Vec3 toward = a_refers ? normal : -normal;
    const Vec3 plane = cut_to_fit(incident, reference, toward, bench.spare);
    if (plane == Vec3{}) return;

    const double slant = 1 / dot(plane, toward);
    for (const Vec3 point : incident.points) {
        const double height = dot(point - reference.points[0], plane) * slant;
        bench.candidates.push_back({a_refers ? point - height * normal : point,
                                    height - facing.a.rounding - facing.b.rounding});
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

void list_candidates(const Facing& facing, const Gap& gap, Workbench& bench) {
    std::vector<Candidate>& candidates = bench.candidates;
    const double rounding = facing.a.rounding;
    candidates.clear();
    if (facing.b.form == Form::bowl) {
        outermost_points(facing, bench.spare);
        if (facing.a.convex && facing.a.convex->polytope() == nullptr && facing.offset != Vec3{}) {
            // A rim has one outermost point, but lies flat in a bowl on many.
            bench.of_a.place(
                facing.a.convex->feature(transpose_times(facing.rotation_a, -facing.offset)),
                facing.pose_a());
            if (bench.of_a.points.size() > 2)
                bench.spare.insert(bench.spare.end(), bench.of_a.points.begin(),
                                   bench.of_a.points.end());
        }
        for (const Vec3 point : bench.spare) {
            const double width = facing.b.radius - rounding - length(point - facing.offset);
            if (width <= gap.width + facing.size() / 4) candidates.push_back({point, width});
        }
        drop_shielded(candidates, bench.all_candidates);
    } else if (facing.a.convex && facing.b.form == Form::plane) {
        bench.of_a.place(facing.a.convex->feature(transpose_times(facing.rotation_a, gap.normal)),
                         facing.pose_a());
        for (const Vec3 point : bench.of_a.points) {
            candidates.push_back({point, dot(gap.normal, facing.offset - point) - rounding});
        }
    } else if (facing.a.convex && facing.b.convex) {
        add_common_corners(facing, gap.normal, bench);
    }
    // Curved shapes have no corners, and a rim's nearest point may lie between two.
    const double deep_enough = gap.width + level_gaps * facing.size();
    if (std::ranges::none_of(candidates, [&](auto& one) { return one.gap <= deep_enough; })) {
        const Vec3 point = facing.a.convex ? gap.point - rounding * gap.normal : Vec3{};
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
    if (nearest <= square(same_point * size)) return 0;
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
    return added + same_point * nearest;
}

/// Moves the best few to the front and returns their number: the deepest, then those level with
/// it, then the others, each time the one that spreads the contact most.
int choose(std::vector<Candidate>& candidates, Vec3 normal, double size) {
    std::swap(candidates.front(), *std::ranges::min_element(candidates, {}, &Candidate::gap));
    const std::size_t most = std::min<std::size_t>(candidates.size(), Manifold::capacity);
    std::size_t count = 1;
    for (const double widest : {candidates.front().gap + level_gaps * size, infinity}) {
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

}  // namespace

void rebuild(Manifold& manifold, const Facing& facing, const Gap& gap) {
    thread_local Workbench bench;
    list_candidates(facing, gap, bench);

    Manifold old = manifold;
    manifold.count = choose(bench.candidates, gap.normal, facing.size());
    for (int index = 0; index < manifold.count; ++index) {
        const auto [on_a, width] = bench.candidates[index];
        const Vec3 on_b = on_a + (width + facing.a.rounding + facing.b.rounding) * gap.normal;
        manifold.points[index] = {transpose_times(facing.rotation_a, on_a),
                                  facing.b.form == Form::ball
                                      ? Vec3{}
                                      : transpose_times(facing.rotation_b, on_b - facing.offset)};
    }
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
