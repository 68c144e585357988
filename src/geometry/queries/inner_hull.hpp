#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "carom/geometry/queries/difference.hpp"

namespace carom {

/// A convex polytope or polygon on points of a difference, which grows a point at a time and knows
/// which of its faces is nearest to the origin. It keeps its memory from one use to the next.
class InnerHull {
public:
    /// A triangle, or in 2D an edge, which uses only the first two corners and neighbours.
    struct alignas(64) Face {
        Vec3 normal;    ///< outward, of unit length
        double offset;  ///< of its plane from the origin
        std::array<std::uint32_t, 3> corners;

        /// Across the edge from corner i to the next; in 2D, beyond corner i.
        std::array<std::uint32_t, 3> neighbours;

        /// A face within the hull has an infinite offset.
        [[nodiscard]] bool is_buried() const { return offset == infinity; }
    };

    /// Starts again from a simplex, ordered as by Simplex. One that is a dimension short becomes
    /// two faces back to back. Points within `noise` of a face count as on it.
    void reset(std::span<const DifferencePoint> simplex, bool is_planar, double noise);

    /// The index of the nearest face. Those beyond `limit` are forgotten, as none of them can be
    /// nearest again; that leaves so few that a scan beats a heap.
    std::optional<std::uint32_t> nearest_within(double limit);

    /// Adds a point that is above face `seen`. Returns false if rounding would make the hull fold;
    /// then it can be read but not grown.
    bool expand(std::uint32_t seen, const DifferencePoint& point);

    /// Buried ones too.
    [[nodiscard]] std::span<const Face> faces() const { return faces_; }

    [[nodiscard]] const DifferencePoint& corner(const Face& face, std::size_t place) const {
        return points_[face.corners[place]];
    }

    /// The point of the hull at the foot of the origin on a nearest face. That may be on a
    /// neighbour in the same plane.
    [[nodiscard]] DifferencePoint foot_on(std::uint32_t nearest) const;

private:
    /// An edge of a buried face, and the face beyond it that stays.
    struct HorizonEdge {
        std::uint32_t from;
        std::uint32_t to;
        std::uint32_t kept;
    };

    [[nodiscard]] bool sees(const Face& face, const Vec3& point) const {
        return dot(face.normal, point) - face.offset > noise_;
    }

    /// Returns its offset, which is the lowest there is if it has no area.
    inline double add_face(std::array<std::uint32_t, 3> corners,
                           std::array<std::uint32_t, 3> neighbours);

    std::span<const HorizonEdge> bury_faces_under(Vec3 point, std::uint32_t seen);
    bool expand_polygon(std::uint32_t seen, double least_offset);
    bool expand_polytope(std::uint32_t seen, double least_offset);

    std::vector<DifferencePoint> points_;
    std::vector<Face> faces_;
    std::vector<std::uint32_t> contenders_;  ///< the faces that may be nearest
    std::vector<std::uint32_t> burying_;
    std::vector<HorizonEdge> horizon_;
    std::vector<std::uint32_t> newest_face_from_;  ///< each point, along the horizon
    double noise_ = 0;
    bool is_planar_ = false;
};

}  // namespace carom
