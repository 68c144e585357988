#include "carom/geometry/queries/epa.hpp"

#include "carom/geometry/queries/descent.hpp"
#include "carom/geometry/queries/inner_hull.hpp"

namespace carom {

namespace {

/// Round shapes need about a hundred expansions unless they are nearly concentric, when no number
/// would do.
constexpr std::size_t expansions_for_curves = 400;

/// The difference of two polytopes has several times as many vertices as they have together, and
/// concentric ball-like ones need nearly all of them.
constexpr std::size_t expansions_per_vertex = 32;

/// The time goes as the square of this, and is then about a second.
constexpr std::size_t most_expansions = 30'000;

std::size_t expansion_budget(const Difference& difference) {
    std::size_t budget = expansions_for_curves;
    for (const Convex::Core* core : {&difference.a(), &difference.b()}) {
        if (core->polytope) budget += expansions_per_vertex * core->polytope->vertices.size();
    }
    return std::min(budget, most_expansions);
}

/// Memory that a thread keeps between queries.
struct DepthWorkspace {
    InnerHull hull;
    std::vector<Overlap> seeds;
};

/// The answer once `normal` is known to be best. `foot` is usually the witness, but not if rounding
/// hid the right one among coplanar faces.
CoreSeparation with_witness(Difference& difference, double depth, Vec3 normal,
                            const DifferencePoint& foot) {
    const bool holds = largest_magnitude(foot.at - depth * normal) <= 4 * difference.tolerance();
    return {-depth, normal, holds ? foot : difference.nearest_to(depth * normal, normal)};
}

/// Goes on by descent from the faces that could still hide the least overlap.
[[gnu::noinline]] CoreSeparation finish_by_descent(Difference& difference, Overlap best,
                                                   DepthWorkspace& workspace) {
    workspace.seeds.assign(1, best);
    for (const InnerHull::Face& face : workspace.hull.faces()) {
        if (face.offset >= best.height - difference.tolerance()) continue;
        const double height = dot(face.normal, difference.support(face.normal).at);
        workspace.seeds.push_back({height, face.normal});
    }
    return descend_from(difference, workspace.seeds);
}

/// The nearest face is a lower bound on the depth, and the height along any direction an upper one.
/// Push that face out to the difference's boundary until it is there already.
[[gnu::flatten, gnu::noinline]] CoreSeparation expand_from(
    Difference& difference, std::span<const DifferencePoint> simplex) {
    thread_local DepthWorkspace workspace;
    InnerHull& hull = workspace.hull;
    hull.reset(simplex, difference.is_planar(), difference.noise() / 2);
    Overlap best;
    for (std::size_t left = expansion_budget(difference); left > 0; --left) {
        const auto nearest = hull.nearest_within(best.height + 2 * difference.noise());
        if (!nearest) break;
        const InnerHull::Face& face = hull.faces()[*nearest];
        difference.end_iteration(true, [&] {
            std::vector corners{hull.corner(face, 0), hull.corner(face, 1)};
            if (!difference.is_planar()) corners.push_back(hull.corner(face, 2));
            return corners;
        });
        const DifferencePoint point = difference.support(face.normal);
        const double height = dot(face.normal, point.at);
        if (height - face.offset <= difference.tolerance()) {
            return with_witness(difference, height, face.normal, hull.foot_on(*nearest));
        }
        if (height < best.height) best = {height, face.normal};
        if (!hull.expand(*nearest, point)) break;
    }
    return finish_by_descent(difference, best, workspace);
}

}  // namespace

[[gnu::noinline]] CoreSeparation search_depth(Difference& difference, const Simplex& start) {
    std::array<DifferencePoint, 4> points;
    std::size_t count = start.points().size();
    std::copy_n(start.points().begin(), count, points.begin());

    // A point or a segment has no faces, so look sideways for more points. If there is nothing that
    // way, the origin is on the boundary and the cores only touch.
    for (; count < (difference.is_planar() ? 2U : 3U); ++count) {
        Vec3 sideways =
            count == 2 ? perpendicular(points[1].at - points[0].at) : unit(difference.between());
        if (sideways == Vec3{}) sideways = unit_x;
        points[count] = difference.support(sideways);
        const double height = dot(sideways, points[count].at);
        if (height - dot(sideways, points[0].at) <= difference.tolerance()) {
            return {-height, sideways, start.nearest()};
        }
    }
    return expand_from(difference, std::span(points).first(count));
}

}  // namespace carom
