#include "carom/engine/step/narrow_phase/outline.hpp"

#include <span>

#include "carom/engine/step/tuning.hpp"
#include "carom/math/constants.hpp"

namespace carom::step {
namespace {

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

}  // namespace

bool edges_cross(const Outline& a, const Outline& b, Vec3 normal) {
    if (a.points.size() != 2 || b.points.size() != 2) return false;
    const Vec3 along_a = tangential(a.points[1] - a.points[0], normal);
    const Vec3 along_b = tangential(b.points[1] - b.points[0], normal);
    return length_squared(cross(along_a, along_b)) >
           square(tuning::parallel_edges) * length_squared(along_a) * length_squared(along_b);
}

void add_common_corners(Outline& of_a, Outline& of_b, Vec3 normal, std::array<double, 2> roundings,
                        double margin, std::vector<Vec3>& spare,
                        std::vector<Candidate>& candidates) {
    // The reference is a face rather than an edge, and then the one that is more square on.
    const auto merit = [](const Outline& outline, Vec3 toward) {
        return (outline.points.size() > 2 ? 2 : 0) + dot(outline.normal, toward);
    };
    const bool a_refers = merit(of_a, normal) >= merit(of_b, -normal);
    const Outline& reference = a_refers ? of_a : of_b;
    Outline& incident = a_refers ? of_b : of_a;
    const Vec3 toward = a_refers ? normal : -normal;
    const Vec3 plane = cut_to_fit(incident, reference, toward, margin, spare);
    if (plane == Vec3{}) return;

    const double slant = 1 / dot(plane, toward);
    for (const Vec3 point : incident.points) {
        const double height = dot(point - reference.points[0], plane) * slant;
        candidates.push_back(
            {a_refers ? point - height * normal : point, height - roundings[0] - roundings[1]});
    }
}

int choose(std::vector<Candidate>& candidates, Vec3 normal, double size) {
    std::swap(candidates.front(), *std::ranges::min_element(candidates, {}, &Candidate::gap));
    const std::size_t most = std::min<std::size_t>(candidates.size(), points_per_face);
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

}  // namespace carom::step
