#include "carom/engine/step/narrow_phase/patchwork.hpp"

#include <vector>

#include "carom/engine/step/narrow_phase/arc.hpp"

namespace carom::step {
namespace {

const Candidate& farthest_from(Vec3 point, std::span<const Candidate> candidates) {
    return *std::ranges::max_element(
        candidates, {}, [&](const Candidate& one) { return length_squared(one.point - point); });
}

/// The corners of the outline of some candidates, seen along a normal: three rounds of Quickhull.
void find_rim(std::span<const Candidate> candidates, Vec3 normal, double margin,
              std::vector<Candidate>& rim) {
    constexpr double lean = 1e-6;  // of a side that is level with an edge, takes an end
    const Candidate& first = farthest_from(candidates[0].point, candidates);
    rim.assign({first, farthest_from(first.point, candidates)});
    for (int round = 0; round < 3; ++round) {
        for (std::size_t place = rim.size(); place-- > 0;) {
            const Vec3 from = rim[place].point;
            const Vec3 along = unit(rim[(place + 1) % rim.size()].point - from);
            const Vec3 outward = cross(along, normal);
            const Candidate& apex = *std::ranges::max_element(
                candidates, {},
                [&](const Candidate& one) { return dot(one.point, outward + lean * along); });
            if (dot(apex.point - from, outward) > margin)
                rim.insert(rim.begin() + static_cast<std::ptrdiff_t>(place) + 1, apex);
        }
    }
}

/// Moves to the front, and counts, the candidates of the face on which two shapes would come to lie
/// if they rocked about the deepest: with the gap as height, the first facet of the lower hull. By
/// gift wrapping, in which of two points that are level within `margin` the farther wins.
std::size_t find_lowest_face(std::vector<Candidate>& candidates, Vec3 normal, double margin) {
    const Candidate deepest = *std::ranges::min_element(candidates, {}, &Candidate::gap);
    Vec3 gradient;
    Vec3 along;  // the edge of the facet, once that is known
    const auto way_to = [&](const Candidate& one) {
        return tangential(tangential(one.point - deepest.point, normal), along);
    };
    const auto height_of = [&](const Candidate& one) {
        return one.gap - deepest.gap - dot(gradient, one.point - deepest.point);
    };
    for (int turn = 0; turn < 2; ++turn) {
        const Candidate& next =
            *std::ranges::max_element(candidates, {}, [&](const Candidate& one) {
                return length(way_to(one)) / (std::max(height_of(one), 0.0) + margin);
            });
        const Vec3 way = way_to(next);
        if (length(way) <= margin) break;
        gradient += height_of(next) / length_squared(way) * way;
        along = unit(way);
    }
    std::size_t count = 0;
    for (Candidate& one : candidates) {
        if (height_of(one) <= margin) std::swap(one, candidates[count++]);
    }
    return count;
}

class Patcher {
public:
    /// Returns the spots that are kept, by patch, and gives each its patch.
    std::span<const std::pair<Spot, int>> reduce(std::span<const Spot> spots, double size,
                                                 Care care) {
        kept_.clear();
        if (spots.empty()) return {};
        double angle = care == Care::exact ? tuning::same_patch : tuning::same_patch_in_heap;
        while (!sort_into_patches(spots, angle)) angle *= 2;
        for (std::size_t patch = 0; patch < normals_.size(); ++patch) {
            candidates_.clear();
            for (std::uint32_t place = 0; place < spots.size(); ++place) {
                const Spot& spot = spots[place];
                if (patches_[place] == patch)
                    candidates_.push_back(
                        {spot.point + spot.rounding_a * spot.normal, spot.gap, place});
            }
            if (candidates_.size() > 2)
                care == Care::exact ? drop_joints(normals_[patch], size) : lead_by_corner(size);
            const int count = choose(candidates_, normals_[patch], size);
            for (const Candidate& one : std::span(candidates_).first(count))
                kept_.emplace_back(spots[one.source], patch);
            const std::size_t reserved = (normals_.size() - patch - 1) * Manifold::capacity;
            if (care == Care::quick && kept_.size() + reserved < Manifold::most_points)
                add_next_to_land(spots, count, size);
        }
        return kept_;
    }

private:
    /// Returns false if there would be too many.
    bool sort_into_patches(std::span<const Spot> spots, double angle) {
        normals_.assign(1, std::ranges::min_element(spots, {}, &Spot::gap)->normal);
        patches_.clear();
        for (const Spot& spot : spots) {
            const auto found = std::ranges::find_if(normals_, [&](Vec3 normal) {
                return length_squared(normal - spot.normal) <= square(angle);
            });
            patches_.push_back(found - normals_.begin());
            if (found != normals_.end()) continue;
            if (normals_.size() == Manifold::most_patches) return false;
            normals_.push_back(spot.normal);
        }
        return true;
    }

    /// The points at which joints cross a flat face add nothing to its corners. Without them the
    /// contact is what it would be if the face were in one piece. What else touches fills it up.
    void drop_joints(Vec3 normal, double size) {
        const double margin = tuning::noisy_gap * size;
        const double touching = std::ranges::min(candidates_, {}, &Candidate::gap).gap +
                                tuning::touching_slops * tuning::contact_slop * size;
        const std::size_t on_face = find_lowest_face(candidates_, normal, margin);
        find_rim(std::span(candidates_).first(on_face), normal, margin, rim_);
        for (const Candidate& one : std::span(candidates_).subspan(on_face)) {
            if (one.gap <= touching) rim_.push_back(one);
        }
        candidates_.swap(rim_);
    }

    /// Four points span a flat patch. A bumpy one may come down on a fifth between them.
    void add_next_to_land(std::span<const Spot> spots, int chosen, double size) {
        const auto last_gap = [&](const Candidate& one) { return spots[one.source].last_gap; };
        const Candidate held = std::ranges::min(std::span(candidates_).first(chosen), {}, last_gap);
        const Candidate next = std::ranges::min(candidates_, {}, last_gap);
        if (last_gap(next) < std::min(last_gap(held), 0.0) - tuning::contact_slop * size)
            kept_.emplace_back(spots[next.source], patches_[next.source]);
    }

    /// A heap need not be so exact, but its first point must be a corner, or the other three would
    /// not span the face. All that have sunk count as level, since they bear the load.
    void lead_by_corner(double size) {
        const double level = tuning::level_gaps * size;
        const Candidate deepest = std::ranges::min(candidates_, {}, &Candidate::gap);
        Candidate& corner = *std::ranges::max_element(candidates_, {}, [&](const Candidate& one) {
            return one.gap <= deepest.gap + level ? length_squared(one.point - deepest.point) : -1;
        });
        for (Candidate& one : candidates_) {
            if (one.gap <= tuning::contact_slop * size) one.gap = deepest.gap;
        }
        corner.gap = deepest.gap - level;
    }

    std::vector<Vec3> normals_;         ///< by patch
    std::vector<std::size_t> patches_;  ///< by spot
    std::vector<Candidate> candidates_;
    std::vector<Candidate> rim_;
    std::vector<std::pair<Spot, int>> kept_;
};

void leave_force(const ContactPoint& before, const Facing& facing, Manifold& manifold,
                 double size) {
    int heir = -1;
    double nearest = infinity;
    for (int place = 0; place < manifold.count; ++place) {
        const ContactPoint& point = manifold.points[place];
        if (dot(point.facing->normal, facing.normal) < tuning::same_face) continue;
        const double squared = length_squared(point.on_a - before.on_a) +
                               length_squared(size * (point.facing->normal - facing.normal));
        if (squared >= nearest) continue;
        nearest = squared;
        heir = place;
    }
    if (heir < 0) return;
    manifold.points[heir].force += before.force;
    manifold.points[heir].friction += before.friction;
    manifold.torque_of(heir) += facing.torque;
}

/// Where a point has rolled or slid to, among the spots that its footing holds.
WorldPoint follow_point(const ContactPoint& before, std::span<const Spot> spots,
                        std::uint32_t footing, const PosedPair& later, double& travel) {
    const Facing& facing = *before.facing;
    const double size = later.size();
    const double level = tuning::level_gaps * size;
    const auto carried_along = [&](Vec3 normal) {
        return world_point(before, later, normal, facing.rounding_a, facing.rounding_b);
    };
    const Spot* nearest = nullptr;
    double way = 0;
    double least = infinity;
    for (const Spot& spot : spots) {
        const double alike = dot(spot.normal, facing.normal);
        if ((spot.footings & footing) == 0 || alike < tuning::same_face) continue;
        const ContactPoint point = spot.fixed_to(later);
        const double shift = std::sqrt(std::min(length_squared(point.on_a - before.on_a),
                                                length_squared(point.on_b - before.on_b)));
        if (shift > tuning::farthest_following * size) continue;

        // A point rolls only downhill, past the corners of the polygon that stands for a rim.
        const double above = std::max(0.0, spot.gap - carried_along(spot.normal).gap);
        const bool is_uphill = spot.rolls && shift > level && above > 0;
        const double unlike = shift + (is_uphill ? size : above) +
                              tuning::same_point * size * length(spot.normal - facing.normal);
        if (unlike >= least) continue;
        least = unlike;
        way = shift;
        nearest = &spot;
    }

    if (nearest == nullptr) return world_point(before, later, {});

    const WorldPoint carried = carried_along(nearest->normal);
    const WorldPoint found = world_point(nearest->fixed_to(later), later, nearest->normal,
                                         nearest->rounding_a, nearest->rounding_b);
    if (way > level && found.gap >= carried.gap - level) return carried;
    if (carried.gap - found.gap > level) travel = std::max(travel, way);
    return found;
}

}  // namespace

void rebuild_patchwork(Manifold& manifold, const PosedPair& shapes, std::span<const Spot> spots,
                       Care care) {
    thread_local Patcher patcher;
    thread_local std::vector<std::pair<ContactPoint, Facing>> old;
    old.clear();
    for (const ContactPoint& point : manifold.used()) {
        if (point.force != 0) old.emplace_back(point, *point.facing);
    }
    if (!manifold.patchwork) manifold.patchwork = std::make_unique<Patchwork>();
    Patchwork& patchwork = *manifold.patchwork;
    patchwork.rotation_a = shapes.rotation_a;
    patchwork.rotation_b = shapes.rotation_b;

    const auto kept = patcher.reduce(spots, shapes.size(), care);
    manifold.count = static_cast<int>(kept.size());
    manifold.points.make_room(kept.size());
    patchwork.facings.resize(kept.size());
    for (std::size_t place = 0; place < kept.size(); ++place) {
        const auto& [spot, patch] = kept[place];
        patchwork.facings[place] = {spot.normal, spot.rounding_a, spot.rounding_b, spot.gap, patch};
        manifold.points[place] = spot.fixed_to(shapes);
        manifold.points[place].facing = &patchwork.facings[place];
    }
    for (const auto& [point, facing] : old) leave_force(point, facing, manifold, shapes.size());
}

std::uint32_t points_within_arc(const Manifold& manifold, const PosedPair& shapes) {
    if (shapes.b.type != ShapeType::arc || shapes.b.concave->arc->is_whole()) return 0;
    const Mat3& rotation = manifold.patchwork->rotation_b;
    std::uint32_t points = 0;
    for (int place = 0; place < manifold.count; ++place) {
        const ContactPoint& point = manifold.points[place];
        const Vec3 outward = unit(rotation * horizontal(point.on_b));
        if (dot(point.facing->normal, outward) > 1 - tuning::contact_slop &&
            way_to_end(shapes.b, rotation, outward) > tuning::end_of_arc)
            points |= 1U << place;
    }
    return points;
}

double way_along_arc(const ContactPoint& point, const PosedPair& shapes) {
    return way_to_end(shapes.b, shapes.rotation_b, shapes.rotation_a * point.on_a - shapes.offset);
}

FollowedPoints follow_patchwork(const Manifold& manifold, const PosedPair& later, double moved) {
    FollowedPoints followed;
    followed.points.make_room(manifold.count);
    if (moved <= tuning::negligible_move) {
        for (int place = 0; place < manifold.count; ++place)
            followed.points[place] = world_point(manifold.points[place], later, {});
        return followed;
    }
    thread_local std::vector<Footing> footings;
    footings.clear();
    SurveyTerms terms = SurveyTerms::for_touching(later.size(), 0);
    for (const ContactPoint& point : manifold.used()) {
        footings.emplace_back(point, *manifold.patchwork, later);
    }
    terms.seed_reach = terms.reach;
    terms.guess = manifold.points[0].facing->normal;
    terms.last = &manifold;
    if (points_within_arc(manifold, later) != 0) terms.overrun = tuning::arc_overrun;
    terms.footings = footings;
    const std::span<const Spot> spots = survey(later, terms).spots;
    for (int place = 0; place < manifold.count; ++place)
        followed.points[place] =
            follow_point(manifold.points[place], spots, 1U << place, later, followed.travel);
    return followed;
}

}  // namespace carom::step
