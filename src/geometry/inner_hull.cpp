#include "carom/geometry/inner_hull.hpp"

#include <algorithm>
#include <utility>

#include "carom/geometry/highest.hpp"
#include "carom/geometry/simplex.hpp"

namespace carom {

namespace {

constexpr std::array<std::uint32_t, 3> next_corner{1, 2, 0};

/// No face of a larger hull is nearer to the origin. One that seems so by this many times the noise
/// is folded over.
constexpr double fold_margin = 16;

/// The foot of the origin is seldom more than a few coplanar triangles away.
constexpr int most_walking_steps = 32;

}  // namespace

void InnerHull::reset(std::span<const DifferencePoint> simplex, bool is_planar, double noise) {
    points_.assign(simplex.begin(), simplex.end());
    faces_.clear();
    contenders_.clear();
    noise_ = noise;
    is_planar_ = is_planar;
    if (is_planar && simplex.size() == 2) {
        add_face({0, 1}, {1, 1});
        add_face({1, 0}, {0, 0});
    } else if (is_planar) {
        const Vec3 first = points_[0].at;
        if (triangle_normal(points_[1].at - first, points_[2].at - first).z < 0) {
            std::swap(points_[1], points_[2]);
        }
        add_face({0, 1}, {2, 1});
        add_face({1, 2}, {0, 2});
        add_face({2, 0}, {1, 0});
    } else if (simplex.size() == 3) {
        add_face({0, 1, 2}, {1, 1, 1});
        add_face({0, 2, 1}, {0, 0, 0});
    } else {
        add_face({0, 2, 1}, {3, 2, 1});
        add_face({0, 1, 3}, {0, 2, 3});
        add_face({1, 2, 3}, {0, 3, 1});
        add_face({2, 0, 3}, {0, 1, 2});
    }
}

[[gnu::always_inline]] inline double InnerHull::add_face(std::array<std::uint32_t, 3> corners,
                           std::array<std::uint32_t, 3> neighbours) {
    const Vec3 first = points_[corners[0]].at;
    const Vec3 edge = points_[corners[1]].at - first;
    const Vec3 outward = is_planar_ ? Vec3{edge.y, -edge.x, 0}
                                    : triangle_normal(edge, points_[corners[2]].at - first);
    const double size = length(outward);
    const bool has_area = size > 0;
    const Vec3 normal = has_area ? (1 / size) * outward : unit_x;
    const double offset = has_area ? dot(normal, first) : -infinity;
    contenders_.push_back(static_cast<std::uint32_t>(faces_.size()));
    faces_.push_back({normal, offset, corners, neighbours});
    return offset;
}

std::optional<std::uint32_t> InnerHull::nearest_within(double limit) {
    Highest nearest;
    std::size_t kept = 0;
    for (const std::uint32_t face : contenders_) {
        const double offset = faces_[face].offset;
        nearest.offer(-offset, face);
        contenders_[kept] = face;
        kept += static_cast<std::size_t>(offset < limit);
    }
    contenders_.resize(kept);
    return kept > 0 ? std::optional(nearest.index) : std::nullopt;
}

bool InnerHull::expand(std::uint32_t seen, const DifferencePoint& point) {
    points_.push_back(point);
    // While the origin is outside by rounding, a new face can have it farther outside.
    const double offset = std::exchange(faces_[seen].offset, infinity);
    const double least_offset = std::min(offset, 0.0) + offset - fold_margin * noise_;
    return is_planar_ ? expand_polygon(seen, least_offset) : expand_polytope(seen, least_offset);
}

bool InnerHull::expand_polygon(std::uint32_t seen, double least_offset) {
    const auto added = static_cast<std::uint32_t>(points_.size() - 1);
    std::array<std::uint32_t, 2> kept{};
    for (const std::size_t side : {0U, 1U}) {
        std::uint32_t index = faces_[seen].neighbours[side];
        while (sees(faces_[index], points_[added].at)) {
            faces_[index].offset = infinity;
            index = faces_[index].neighbours[side];
        }
        if (faces_[index].is_buried()) return false;
        kept[side] = index;
    }
    const auto first = static_cast<std::uint32_t>(faces_.size());
    faces_[kept[0]].neighbours[1] = first;
    faces_[kept[1]].neighbours[0] = first + 1;
    const double before = add_face({faces_[kept[0]].corners[1], added}, {kept[0], first + 1});
    const double after = add_face({added, faces_[kept[1]].corners[0]}, {first, kept[1]});
    return std::min(before, after) >= least_offset;
}

/// Enters a face by its edge that starts at `corner`. Going on by the other two edges in turn lists
/// the horizon in order.
void InnerHull::find_horizon(std::uint32_t index, std::uint32_t corner, const Vec3& point) {
    Face& face = faces_[index];
    if (face.is_buried()) return;
    const std::uint32_t entry = static_cast<std::uint32_t>(face.corners[1] == corner) +
                                2 * static_cast<std::uint32_t>(face.corners[2] == corner);
    if (!sees(face, point)) {
        horizon_.push_back({index, entry});
        return;
    }
    face.offset = infinity;
    const std::uint32_t second = next_corner[entry];
    const std::uint32_t third = next_corner[second];
    find_horizon(face.neighbours[second], face.corners[third], point);
    find_horizon(face.neighbours[third], face.corners[entry], point);
}

bool InnerHull::expand_polytope(std::uint32_t seen, double least_offset) {
    horizon_.clear();
    for (std::uint32_t edge = 0; edge < 3; ++edge) {
        find_horizon(faces_[seen].neighbours[edge], faces_[seen].corners[next_corner[edge]],
                     points_.back().at);
    }
    const auto count = static_cast<std::uint32_t>(horizon_.size());
    if (count < 3) return false;

    const auto added = static_cast<std::uint32_t>(points_.size() - 1);
    const auto first = static_cast<std::uint32_t>(faces_.size());
    std::uint32_t previous = count - 1;
    std::uint32_t reached = faces_[horizon_.back().face].corners[horizon_.back().edge];
    for (std::uint32_t place = 0; place < count; previous = place++) {
        const auto [index, edge] = horizon_[place];
        Face& kept = faces_[index];
        if (kept.corners[next_corner[edge]] != reached) return false;  // not a single loop
        const std::uint32_t from = std::exchange(reached, kept.corners[edge]);
        kept.neighbours[edge] = first + place;
        const std::uint32_t next = place + 1 == count ? 0 : place + 1;
        if (add_face({from, reached, added}, {index, first + next, first + previous}) <
            least_offset) {
            return false;
        }
    }
    return true;
}

DifferencePoint InnerHull::foot_on(std::uint32_t nearest) const {
    const Face* face = &faces_[nearest];
    if (is_planar_) return nearest_on(corner(*face, 0), corner(*face, 1));
    for (int step = 0; step < most_walking_steps; ++step) {
        const Vec3 weights = corner_weights(corner(*face, 0).at, corner(*face, 1).at,
                                            corner(*face, 2).at, faces_[nearest].normal);
        const double least = std::min({weights.x, weights.y, weights.z});
        if (least >= 0) break;
        const std::size_t opposite = least == weights.x ? 1 : least == weights.y ? 2 : 0;
        const Face& next = faces_[face->neighbours[opposite]];
        if (next.offset > faces_[nearest].offset + noise_) break;
        face = &next;
    }
    return nearest_on(corner(*face, 0), corner(*face, 1), corner(*face, 2));
}

}  // namespace carom
