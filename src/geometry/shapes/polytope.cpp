#include "carom/geometry/polytope.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "carom/geometry/shapes/qhull.hpp"
#include "carom/geometry/shapes/triangle.hpp"
#include "carom/math/constants.hpp"

namespace carom {

namespace {

using Indices = std::vector<std::uint32_t>;

/// Points that were turned or moved before they reached us are this far from where they should be,
/// relative to their largest coordinate.
constexpr double coordinate_noise = 16 * epsilon;

/// Facets within this fraction of the hull's thickness of one plane are one face. STL files hold
/// single precision, which bends flat faces by about a tenth of it.
constexpr double face_flatness = 1e-6;

Indices first_indices(std::size_t count) {
    Indices indices(count);
    std::iota(indices.begin(), indices.end(), 0U);
    return indices;
}

template <class Measure>
std::uint32_t index_of_greatest(const Indices& indices, Measure measure) {
    return *std::max_element(indices.begin(), indices.end(),
                             [&](auto a, auto b) { return measure(a) < measure(b); });
}

/// A simplex on some of the points that is about as large as any, and the axes that it spans.
struct Spread {
    std::array<std::uint32_t, 4> corners{};
    std::array<Vec3, 3> axes;  ///< orthonormal
    Vec3 extents;              ///< the height of each corner above those before it
    int rank = 0;              ///< how many extents exceed the noise
};

Spread spread_of(std::span<const Vec3> points, const Indices& indices, double noise) {
    Spread spread;
    spread.corners[0] = index_of_greatest(
        indices, [&](auto index) { return length_squared(points[index] - points[indices[0]]); });
    const auto remainder = [&](Vec3 offset) {
        for (int axis = 0; axis < spread.rank; ++axis) {
            offset = tangential(offset, spread.axes[axis]);
        }
        return offset;
    };
    const auto rise = [&](auto index) {
        return remainder(points[index] - points[spread.corners[0]]);
    };
    for (; spread.rank < 3; ++spread.rank) {
        const std::uint32_t next =
            index_of_greatest(indices, [&](auto index) { return length_squared(rise(index)); });
        if (length(rise(next)) <= noise) break;
        spread.corners[spread.rank + 1] = next;
        spread.extents[spread.rank] = length(rise(next));
        spread.axes[spread.rank] = unit(remainder(rise(next)));  // twice, as the first cancels
    }
    return spread;
}

/// Drops each corner of a convex ring that is within `noise` of the chord between its neighbours.
void drop_straight_corners(std::span<const Vec3> points, Indices& ring, double noise) {
    Indices kept;
    for (std::size_t place = 0; place < ring.size(); ++place) {
        const Vec3 before = points[kept.empty() ? ring.back() : kept.back()];
        const bool wraps = place + 1 == ring.size() && !kept.empty();
        const Vec3 chord = points[wraps ? kept[0] : ring[(place + 1) % ring.size()]] - before;
        const Vec3 offset = points[ring[place]] - before;
        const double along = std::clamp(dot(offset, unit(chord)), 0.0, length(chord));
        if (length(offset - along * unit(chord)) > noise) kept.push_back(ring[place]);
    }
    if (kept.size() >= 3) ring = std::move(kept);
}

/// The hull of points in a plane, anticlockwise about `normal` from the least index: Andrew's
/// monotone chain, on the two coordinates that the normal leaves.
Indices outline(std::span<const Vec3> points, Indices indices, Vec3 normal, double noise) {
    const double steepest = largest_magnitude(normal);
    const int up = std::abs(normal.z) == steepest ? 2 : std::abs(normal.y) == steepest ? 1 : 0;
    const auto key = [&](std::uint32_t index) {
        return std::tuple(points[index][(up + 1) % 3], points[index][(up + 2) % 3], index);
    };
    std::sort(indices.begin(), indices.end(), [&](auto a, auto b) { return key(a) < key(b); });

    Indices ring;
    for (int chain = 0; chain < 2; ++chain) {
        const std::size_t start = ring.size();
        for (const std::uint32_t index : indices) {
            while (ring.size() >= start + 2) {
                const Vec3 corner = points[ring.back()];
                const Vec3 before = points[ring[ring.size() - 2]];
                if (cross(corner - before, points[index] - corner)[up] > 0) break;
                ring.pop_back();
            }
            ring.push_back(index);
        }
        ring.pop_back();  // it starts the other chain
        std::reverse(indices.begin(), indices.end());
    }
    drop_straight_corners(points, ring, noise);
    if (normal[up] < 0) std::reverse(ring.begin(), ring.end());
    std::rotate(ring.begin(), std::min_element(ring.begin(), ring.end()), ring.end());
    return ring;
}

/// Builds the hull of distinct, sorted points.
class HullBuilder {
public:
    explicit HullBuilder(std::vector<Vec3> points) : points_(std::move(points)) {
        for (const Vec3& point : points_) {
            noise_ = std::max(noise_, coordinate_noise * largest_magnitude(point));
        }
        // A hull that counts as solid must be thick enough to tell its two sides apart.
        spread_ = spread_of(points_, first_indices(points_.size()), 8 * noise_);
        hull_.rank = spread_.rank;
    }

    Polytope build(int dimensions) && {
        if (hull_.rank == 3) {
            build_solid();
        } else if (hull_.rank == 2) {
            build_polygon(dimensions);
        } else {
            Indices ends(spread_.corners.begin(), spread_.corners.begin() + hull_.rank + 1);
            std::sort(ends.begin(), ends.end());
            keep(ends);
        }
        if (dimensions == 2 && hull_.rank > 0) add_edges();
        for (Polytope::Face& face : hull_.faces) {
            face.offset = -infinity;
            for (const std::uint32_t corner : face.corners) {
                face.offset = std::max(face.offset, dot(face.normal, hull_.vertices[corner]));
            }
        }
        return std::move(hull_);
    }

private:
    struct Plane {
        Vec3 point;
        Vec3 normal;  ///< outward; zero for a facet too thin to have one
        double size;  ///< twice the area of the triangle that gave the normal
    };

    /// Makes these points the vertices, and renumbers the faces' corners to match.
    void keep(const Indices& indices) {
        Indices place_of(points_.size());
        for (const std::uint32_t index : indices) {
            place_of[index] = static_cast<std::uint32_t>(hull_.vertices.size());
            hull_.vertices.push_back(points_[index]);
        }
        for (Polytope::Face& face : hull_.faces) {
            for (std::uint32_t& corner : face.corners) corner = place_of[corner];
        }
    }

    void add_edges() {
        const auto count = static_cast<std::uint32_t>(hull_.vertices.size());
        for (std::uint32_t from = 0; from < count; ++from) {
            const std::uint32_t to = (from + 1) % count;
            const Vec3 edge = hull_.vertices[to] - hull_.vertices[from];
            hull_.faces.push_back({unit(Vec3{edge.y, -edge.x, 0}), 0, {from, to}});
        }
    }

    void build_polygon(int dimensions) {
        const Vec3 normal = dimensions == 2 ? unit_z : cross(spread_.axes[0], spread_.axes[1]);
        Indices ring = outline(points_, first_indices(points_.size()), normal, noise_);
        keep(ring);
        if (dimensions == 2) return;
        ring = first_indices(ring.size());
        hull_.faces.push_back({normal, 0, ring});
        std::reverse(ring.begin() + 1, ring.end());
        hull_.faces.push_back({-normal, 0, ring});
    }

    /// The points stretched to be about as wide each way, which spares Qhull the thin cases.
    [[nodiscard]] std::vector<Vec3> rounded_out() const {
        std::vector<Vec3> result;
        result.reserve(points_.size());
        for (const Vec3& point : points_) {
            Vec3& image = result.emplace_back();
            for (int axis = 0; axis < 3; ++axis) {
                image[axis] = dot(point - points_[spread_.corners[0]], spread_.axes[axis]) /
                              spread_.extents[axis];
            }
        }
        return result;
    }

    [[nodiscard]] Plane plane_of(const HullFacet& facet) const {
        const Spread spread = spread_of(points_, facet.points, noise_);
        const Vec3 point = points_[spread.corners[0]];
        if (spread.rank < 2) return {point, {}, 0};
        const Vec3 normal =
            triangle_normal(points_[spread.corners[1]] - point, points_[spread.corners[2]] - point);
        Vec3 inward;
        for (const std::uint32_t corner : spread_.corners) inward += points_[corner] - point;
        return {point, unit(dot(normal, inward) > 0 ? -normal : normal), length(normal)};
    }

    /// The points of facet `seed` and of all the untaken facets around it that share its plane.
    Indices gather(std::uint32_t seed) {
        const Plane& plane = planes_[seed];
        const double flatness = std::max(noise_, face_flatness * spread_.extents.z);
        const auto in_plane = [&](std::uint32_t index) {
            return std::abs(dot(points_[index] - plane.point, plane.normal)) <= flatness;
        };
        Indices gathered;
        Indices waiting{seed};
        taken_[seed] = true;
        while (!waiting.empty()) {
            const HullFacet& facet = facets_[waiting.back()];
            waiting.pop_back();
            gathered.insert(gathered.end(), facet.points.begin(), facet.points.end());
            for (const std::uint32_t next : facet.neighbours) {
                if (taken_[next] || dot(planes_[next].normal, plane.normal) < 0) continue;
                const Indices& corners = facets_[next].points;
                if (!std::all_of(corners.begin(), corners.end(), in_plane)) continue;
                taken_[next] = true;
                waiting.push_back(next);
            }
        }
        sort_distinct(gathered);
        return gathered;
    }

    static void sort_distinct(Indices& indices) {
        std::sort(indices.begin(), indices.end());
        indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
    }

    void build_solid() {
        facets_ = hull_facets(rounded_out());
        taken_.resize(facets_.size());
        for (HullFacet& facet : facets_) {
            sort_distinct(facet.points);
            planes_.push_back(plane_of(facet));
        }
        // The largest facets have the best normals, so faces grow from them.
        Indices seeds = first_indices(facets_.size());
        std::sort(seeds.begin(), seeds.end(), [&](auto a, auto b) {
            return std::tie(planes_[b].size, facets_[a].points, a) <
                   std::tie(planes_[a].size, facets_[b].points, b);
        });

        Indices vertices;
        for (const std::uint32_t seed : seeds) {
            const Plane& plane = planes_[seed];
            if (taken_[seed] || plane.size == 0) continue;
            const Indices gathered = gather(seed);
            Indices corners = outline(points_, gathered, plane.normal, noise_);
            vertices.insert(vertices.end(), corners.begin(), corners.end());
            if (is_bent(gathered, plane)) {  // then its inner points may stick out
                vertices.insert(vertices.end(), gathered.begin(), gathered.end());
            }
            if (corners.size() >= 3) hull_.faces.push_back({plane.normal, 0, std::move(corners)});
        }
        std::stable_sort(hull_.faces.begin(), hull_.faces.end(),
                         [](const auto& a, const auto& b) { return a.corners < b.corners; });
        sort_distinct(vertices);
        keep(vertices);
    }

    [[nodiscard]] bool is_bent(const Indices& indices, const Plane& plane) const {
        return std::any_of(indices.begin(), indices.end(), [&](std::uint32_t index) {
            return std::abs(dot(points_[index] - plane.point, plane.normal)) > noise_;
        });
    }

    std::vector<Vec3> points_;
    double noise_ = 0;
    Spread spread_;
    std::vector<HullFacet> facets_;
    std::vector<Plane> planes_;  ///< of each facet
    std::vector<bool> taken_;    ///< whether each facet is part of a face yet
    Polytope hull_;
};

}  // namespace

Polytope convex_hull(std::span<const Vec3> points, int dimensions) {
    std::vector<Vec3> distinct;
    distinct.reserve(points.size());
    for (const Vec3& point : points) {  // adding zero turns -0 into +0
        distinct.push_back((dimensions == 2 ? horizontal(point) : point) + Vec3{});
    }
    std::sort(distinct.begin(), distinct.end(), [](const Vec3& a, const Vec3& b) {
        return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
    });
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    return HullBuilder(std::move(distinct)).build(dimensions);
}

}  // namespace carom
