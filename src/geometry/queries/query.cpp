#include "carom/geometry/query.hpp"

#include "carom/geometry/queries/box_axes.hpp"
#include "carom/geometry/queries/cylinder_segment.hpp"
#include "carom/geometry/queries/difference.hpp"
#include "carom/geometry/queries/epa.hpp"
#include "carom/geometry/queries/gjk.hpp"

namespace carom {

namespace {

/// A search that rounding has stalled still counts as converged if its bounds are within this many
/// times the tolerance.
constexpr double stall_allowance = 1000;

Separation between_spheres(const Convex& a, const Pose& pose_a, const Convex& b,
                           const Pose& pose_b) {
    const Vec3 arm_a = pose_a.rotation * a.core().center;
    const Vec3 arm_b = pose_b.rotation * b.core().center;
    const Vec3 offset = (pose_b.position - pose_a.position) + (arm_b - arm_a);
    const double apart = length(offset);
    const Vec3 normal = apart > 0 ? offset / apart : unit_x;
    return {apart - (a.rounding() + b.rounding()), normal,
            pose_a.position + (arm_a + a.rounding() * normal),
            pose_b.position + (arm_b - b.rounding() * normal)};
}

/// Near contact only the simplex's own normal is accurate. From afar, rounding can tip a narrow
/// simplex enough to miss the origin, and then the line between the points is better.
CoreSeparation closest_points(const Difference& difference, const DistanceBounds& bounds,
                              const Simplex& simplex) {
    const DifferencePoint witness = simplex.nearest();
    const double size = difference.a().radius + difference.b().radius;
    const double mismatch = largest_magnitude(witness.at + bounds.upper * bounds.normal);
    if (mismatch > difference.tolerance() && bounds.upper > size / 16) {
        return {length(witness.at), unit(-witness.at), witness};
    }
    return {bounds.upper, bounds.normal, witness};
}

/// The separation of the cores. If they are within `exits.within` and no depth is wanted, it is
/// only some upper bound.
[[gnu::flatten, gnu::noinline]] CoreSeparation search(Difference& difference, Vec3 guess,
                                                      EarlyExits exits, bool wants_depth) {
    using Outcome = DistanceBounds::Outcome;
    Simplex simplex;
    const DistanceBounds bounds = search_nearest(difference, guess, exits, simplex);
    switch (bounds.outcome) {
        case Outcome::beyond: return {bounds.lower, bounds.normal, {}};
        case Outcome::closed: return closest_points(difference, bounds, simplex);
        case Outcome::within:
            if (!wants_depth) return {0, bounds.normal, {}};
            return search_depth(difference, simplex);
        default: break;
    }
    const double allowance = stall_allowance * difference.tolerance();
    if (bounds.upper - bounds.lower <= allowance) {
        return closest_points(difference, bounds, simplex);
    }
    if (bounds.upper <= allowance) return search_depth(difference, simplex);
    return {bounds.lower, bounds.normal, simplex.nearest(), false};
}

/// The same, by a shortcut where there is one. A trace is of the search, so it takes none.
CoreSeparation separate_cores(Difference& difference, Vec3 guess, EarlyExits exits,
                              bool wants_depth) {
    if (difference.is_traced()) return search(difference, guess, exits, wants_depth);
    if (difference.a().is_box() && difference.b().is_box()) {
        if (has_gap_at_faces(difference, 0)) {
            if (const auto direct = separation_at_corner(difference)) return *direct;
        }
        const CoreSeparation axis = widest_axis(difference);
        const Vec3 across = -axis.distance * axis.normal;
        if (axis.distance > exits.beyond ||
            largest_magnitude(axis.witness.at - across) <= difference.noise()) {
            return axis;
        }
        if (axis.distance > 0) return search(difference, -axis.witness.at, exits, wants_depth);
        if (!wants_depth) return axis;
        return {axis.distance, axis.normal, difference.nearest_to(across, axis.normal)};
    }
    if (const auto direct = cylinder_and_segment(difference)) return *direct;
    return search(difference, guess, exits, wants_depth);
}

/// Compares the balls within and around the cores, which settles most pairs that are not close.
std::optional<bool> meet_by_balls(const Convex& a, const Pose& pose_a, const Convex& b,
                                  const Pose& pose_b) {
    constexpr double doubt = 1e-9;  // leaves the cases that hang on rounding to a closer look
    const double squared =
        length_squared((pose_b.position - pose_a.position) +
                       (pose_b.rotation * b.core().center - pose_a.rotation * a.core().center));
    const double rounding = a.rounding() + b.rounding();
    const double outer = (a.core().radius + b.core().radius + rounding) * (1 + doubt);
    const double inner = a.core().inner_radius + b.core().inner_radius + rounding;
    const double within = inner * std::abs(inner) - squared;
    if (std::max(within, squared - square(outer)) > 0) return within > 0;
    return std::nullopt;
}

[[gnu::flatten]] Separation separate(const Convex& a, const Pose& pose_a, const Convex& b,
                                     const Pose& pose_b, const QueryOptions& options,
                                     bool wants_depth) {
    if (a.core().is_point() && b.core().is_point()) return between_spheres(a, pose_a, b, pose_b);

    Difference difference(a, pose_a, b, pose_b, options);
    const double rounding = a.rounding() + b.rounding();
    const Vec3 guess = options.guess == Vec3{} ? difference.between()
                                               : transpose_times(pose_a.rotation, options.guess);
    const EarlyExits exits{wants_depth ? 0 : rounding,
                           options.limit + rounding + difference.noise()};
    const CoreSeparation cores = separate_cores(difference, guess, exits, wants_depth);

    const double gap = cores.distance - rounding;
    return {std::abs(gap) <= difference.noise() ? 0 : gap,
            pose_a.rotation * cores.normal,
            pose_a.to_world(cores.witness.on_a + a.rounding() * cores.normal),
            pose_a.to_world(cores.witness.on_b() - b.rounding() * cores.normal),
            difference.iterations(),
            cores.converged};
}

}  // namespace

[[gnu::flatten]] bool intersects(const Convex& a, const Pose& pose_a, const Convex& b,
                                 const Pose& pose_b, int* iterations) {
    if (iterations != nullptr) *iterations = 0;
    if (a.core().is_point() && b.core().is_point()) {
        return between_spheres(a, pose_a, b, pose_b).distance <= 0;
    }
    if (const auto verdict = meet_by_balls(a, pose_a, b, pose_b)) return *verdict;

    Difference difference(a, pose_a, b, pose_b, {});
    const double rounding = a.rounding() + b.rounding();
    const double reach = rounding + difference.noise();
    if (has_gap_at_faces(difference, reach)) return false;
    if (rounding == 0 && a.core().is_box() && b.core().is_box()) {
        return difference.is_planar() || !has_gap_at_edges(difference, reach);
    }

    Simplex simplex;
    const DistanceBounds bounds =
        search_nearest(difference, difference.between(), {rounding, reach}, simplex);
    if (iterations != nullptr) *iterations = difference.iterations();
    return bounds.outcome != DistanceBounds::Outcome::beyond && bounds.upper <= reach;
}

Separation distance(const Convex& a, const Pose& pose_a, const Convex& b, const Pose& pose_b,
                    const QueryOptions& options) {
    Separation separation = separate(a, pose_a, b, pose_b, options, false);
    separation.distance = std::max(separation.distance, 0.0);
    return separation;
}

Separation signed_distance(const Convex& a, const Pose& pose_a, const Convex& b, const Pose& pose_b,
                           const QueryOptions& options) {
    return separate(a, pose_a, b, pose_b, options, true);
}

}  // namespace carom
