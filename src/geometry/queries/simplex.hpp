#pragma once

#include <array>
#include <bit>
#include <span>

#include "carom/geometry/queries/difference.hpp"
#include "carom/geometry/shapes/triangle.hpp"

namespace carom {

/// The weights of a triangle's corners, up to a common factor, at the foot of the origin in its
/// plane. They are the signed areas of Montanari, Petrinic and Barbieri (2017).
inline Vec3 corner_weights(Vec3 p, Vec3 q, Vec3 r, Vec3 normal) {
    return {dot(normal, cross(q, r - q)), dot(normal, cross(r, p - r)),
            dot(normal, cross(p, q - p))};
}

/// The point of a segment or triangle that is nearest to the origin, given that the origin's foot
/// is on it, or off it by rounding only.
[[nodiscard]] DifferencePoint nearest_on(const DifferencePoint& p, const DifferencePoint& q);
[[nodiscard]] DifferencePoint nearest_on(const DifferencePoint& p, const DifferencePoint& q,
                                         const DifferencePoint& r);

/// One to four points of a difference: the fewest that hold its nearest known point to the origin.
///
/// Each decision is the sign of an area or a volume, never a comparison of distances, which are
/// flat near their minimum and would lose half the digits. Directions are built from cross products
/// with the edges, so they stay square to the simplex however near the origin is.
class Simplex {
public:
    /// Adds a point that is nearer along the last direction, and drops those no longer needed.
    /// Returns the direction from the simplex to the origin, of any length; zero if it is within.
    [[gnu::always_inline]] Vec3 add(const DifferencePoint& point) {
        switch (count_) {
            case 0: return become_point(point);
            case 1: return add_to_point(point);
            case 2: return add_to_segment(point);
            default: return add_to_triangle(point);
        }
    }

    /// A triangle is anticlockwise seen from the origin; a tetrahedron is that with a fourth point
    /// beyond the origin.
    [[nodiscard]] std::span<const DifferencePoint> points() const {
        return {points_.data(), count_};
    }

    [[nodiscard]] DifferencePoint nearest() const;

private:
    // The old points held the old nearest point, so the new one is on a part that includes the
    // added apex: only the cone from the apex over the old points needs to be searched.

    Vec3 become_point(const DifferencePoint& apex) {
        points_[0] = apex;
        count_ = 1;
        return -apex.at;
    }

    /// `moment` is cross(edge, -apex), for the edge from the apex to the point that is kept.
    Vec3 become_segment(const DifferencePoint& apex, std::size_t kept, Vec3 edge, Vec3 moment) {
        points_[0] = points_[kept];
        points_[1] = apex;
        count_ = 2;
        return cross(moment, edge);
    }

    [[gnu::always_inline]] Vec3 add_to_point(const DifferencePoint& apex) {
        const Vec3 edge = points_[0].at - apex.at;
        if (dot(edge, apex.at) >= 0) return become_point(apex);
        return become_segment(apex, 0, edge, cross(apex.at, edge));
    }

    [[gnu::always_inline]] Vec3 add_to_segment(const DifferencePoint& apex) {
        const std::array edges{points_[0].at - apex.at, points_[1].at - apex.at};
        const std::array moments{cross(apex.at, edges[0]), cross(apex.at, edges[1])};
        const Vec3 normal = triangle_normal(edges[0], edges[1]);
        // Bit i: the origin's foot is outside edge i; the origin is ahead of the apex along it.
        const unsigned outside =
            bits(dot(normal, moments[0]) <= 0, dot(normal, moments[1]) >= 0, false);
        const unsigned ahead = bits(dot(edges[0], apex.at) < 0, dot(edges[1], apex.at) < 0, false);
        if (outside == 0) {
            points_[2] = apex;
            count_ = 3;
            if (dot(normal, apex.at) <= 0) return normal;
            std::swap(points_[0], points_[1]);
            return -normal;
        }
        if ((outside & ahead) == 0) return become_point(apex);
        const auto kept = static_cast<std::size_t>(std::countr_zero(outside & ahead));
        return become_segment(apex, kept, edges[kept], moments[kept]);
    }

    [[gnu::always_inline]] Vec3 add_to_triangle(const DifferencePoint& apex) {
        const Vec3 top = apex.at;
        const std::array edges{points_[0].at - top, points_[1].at - top, points_[2].at - top};
        // Face i lies between edge i and the next, and its normal points out.
        const std::array normals{triangle_normal(edges[0], edges[1]),
                                 triangle_normal(edges[1], edges[2]),
                                 triangle_normal(edges[2], edges[0])};
        const unsigned above =
            bits(dot(normals[0], top) < 0, dot(normals[1], top) < 0, dot(normals[2], top) < 0);
        if (above == 0) {
            points_[3] = apex;
            count_ = 4;
            return {};
        }
        // Bit i: the origin's foot on face i is outside its first edge; outside its second.
        const std::array moments{cross(top, edges[0]), cross(top, edges[1]), cross(top, edges[2])};
        const unsigned before =
            bits(dot(normals[0], moments[0]) <= 0, dot(normals[1], moments[1]) <= 0,
                 dot(normals[2], moments[2]) <= 0);
        const unsigned after =
            bits(dot(normals[0], moments[1]) >= 0, dot(normals[1], moments[2]) >= 0,
                 dot(normals[2], moments[0]) >= 0);
        if (const unsigned faces = above & ~(before | after); faces != 0) {
            const auto face = static_cast<std::size_t>(std::countr_zero(faces));
            points_[(face + 2) % 3] = apex;
            return normals[face];
        }
        const unsigned ahead =
            bits(dot(edges[0], top) < 0, dot(edges[1], top) < 0, dot(edges[2], top) < 0);
        if (ahead == 0) return become_point(apex);
        // An edge is nearest if both its faces point to it; only rounding can leave none that is.
        const unsigned claimed = ahead & before & (after << 1 | after >> 2);
        const std::size_t kept = claimed != 0 ? static_cast<std::size_t>(std::countr_zero(claimed))
                                              : nearest_edge(top, ahead);
        return become_segment(apex, kept, edges[kept], moments[kept]);
    }

    /// Gathering tests into a mask leaves one unpredictable branch where there would be several.
    static unsigned bits(bool first, bool second, bool third) {
        return static_cast<unsigned>(first) | static_cast<unsigned>(second) << 1 |
               static_cast<unsigned>(third) << 2;
    }

    [[nodiscard]] std::size_t nearest_edge(Vec3 apex, unsigned candidates) const;

    std::array<DifferencePoint, 4> points_;
    std::size_t count_ = 0;
};

}  // namespace carom
