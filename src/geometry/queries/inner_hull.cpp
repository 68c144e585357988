#include "carom/geometry/queries/inner_hull.hpp"

#include <algorithm>
#include <utility>

#include "carom/geometry/queries/simplex.hpp"
#include "carom/geometry/shapes/highest.hpp"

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
    newest_face_from_.assign(simplex.size(), 0);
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
    const double offset = has_area ? dot(normal, first) : std::numeric_limits<double>::lowest();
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

/// Floods outwards from `seen`. Each entry is written whether or not it counts, because a branch on
/// what the point sees cannot be predicted.
std::span<const InnerHull::HorizonEdge> InnerHull::bury_faces_under(Vec3 point,
                                                                    std::uint32_t seen) {
    if (burying_.size() <= faces_.size()) {
        burying_.resize(2 * faces_.size());
        horizon_.resize(3 * burying_.size());
    }
    constexpr std::array burial{0.0, infinity};
    std::size_t buried = 1;
    std::size_t edges = 0;
    burying_[0] = seen;
    for (std::size_t next = 0; next < buried; ++next) {
        const Face& face = faces_[burying_[next]];
        for (std::size_t edge = 0; edge < 3; ++edge) {
            const std::uint32_t index = face.neighbours[edge];
            Face& beyond = faces_[index];
            const auto is_seen = static_cast<std::size_t>(sees(beyond, point));
            burying_[buried] = index;
            horizon_[edges] = {face.corners[edge], face.corners[next_corner[edge]], index};
            buried += is_seen;
            edges += static_cast<std::size_t>(beyond.offset < infinity) - is_seen;
            beyond.offset += burial[is_seen];
        }
    }
    return {horizon_.data(), edges};
}

bool InnerHull::expand_polytope(std::uint32_t seen, double least_offset) {
    const std::span<const HorizonEdge> horizon = bury_faces_under(points_.back().at, seen);
    const auto added = static_cast<std::uint32_t>(points_.size() - 1);
    const auto first = static_cast<std::uint32_t>(faces_.size());
    newest_face_from_.push_back(0);
    bool is_sound = horizon.size() >= 3;
    for (const auto& [from, to, kept] : horizon) {
        const auto index = static_cast<std::uint32_t>(faces_.size());
        is_sound &= std::exchange(newest_face_from_[from], index) < first;  // or it is pinched
        Face& beyond = faces_[kept];
        beyond.neighbours[static_cast<std::size_t>(beyond.corners[1] == to) +
                          2 * static_cast<std::size_t>(beyond.corners[2] == to)] = index;
        is_sound &= add_face({from, to, added}, {kept}) >= least_offset;
    }
    if (!is_sound) return false;
    for (auto index = first; index < faces_.size(); ++index) {
        const std::uint32_t next = newest_face_from_[faces_[index].corners[1]];
        faces_[index].neighbours[1] = next;
        faces_[next].neighbours[2] = index;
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
