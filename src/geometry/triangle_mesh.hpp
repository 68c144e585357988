#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "carom/geometry/box_tree.hpp"
#include "carom/geometry/mass.hpp"

namespace carom {

/// Which triangles meet at each point and each edge.
///
/// Edge 3 t + k runs from corner k of triangle t to its next corner, so where triangles share a
/// side, each has an edge of its own there.
class MeshLinks {
public:
    using Triangle = std::array<std::uint32_t, 3>;

    MeshLinks() = default;

    /// Each triangle must have three different corners.
    MeshLinks(std::size_t point_count, std::vector<Triangle> triangles);

    [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
    [[nodiscard]] std::uint32_t edge_count() const { return next_on_edge_.size(); }

    /// The points at an edge's two ends, and the third of its triangle.
    [[nodiscard]] std::uint32_t edge_start(std::uint32_t edge) const { return corner(edge, 0); }
    [[nodiscard]] std::uint32_t edge_end(std::uint32_t edge) const { return corner(edge, 1); }
    [[nodiscard]] std::uint32_t edge_apex(std::uint32_t edge) const { return corner(edge, 2); }

    /// The edges between the same two points form a ring, in ascending order. So this is `edge`
    /// itself at a border, and the neighbour's where two triangles meet.
    [[nodiscard]] std::uint32_t next_on_edge(std::uint32_t edge) const {
        return next_on_edge_[edge];
    }

    /// True for just one edge of each ring.
    [[nodiscard]] bool is_last_on_edge(std::uint32_t edge) const {
        return next_on_edge(edge) <= edge;
    }

    [[nodiscard]] std::uint32_t triangles_on_edge(std::uint32_t edge) const {
        std::uint32_t count = 1;
        for (std::uint32_t at = next_on_edge(edge); at != edge; at = next_on_edge(at)) ++count;
        return count;
    }

    /// The edges that start at a point, in ascending order: one for each triangle there.
    [[nodiscard]] std::span<const std::uint32_t> fan(std::uint32_t point) const {
        return {fans_.data() + fan_starts_[point], fans_.data() + fan_starts_[point + 1]};
    }

private:
    [[nodiscard]] std::uint32_t corner(std::uint32_t edge, std::uint32_t onward) const {
        return triangles_[edge / 3][(edge + onward) % 3];
    }

    void list_fans(std::size_t point_count);
    void link_edges(std::size_t point_count);

    std::vector<Triangle> triangles_;
    std::vector<std::uint32_t> next_on_edge_;
    std::vector<std::uint32_t> fans_;
    std::vector<std::uint32_t> fan_starts_;  ///< for each point, and one past the last
};

/// A surface of triangles, made ready for queries. It never changes and may be shared by threads.
///
/// What exporters leave behind is mended (docs/shapes.md): points are welded, seams and T-junctions
/// closed, and triangles that are doubled or have no area dropped. Neighbours are wound alike, and
/// those of a closed shell anticlockwise as seen from outside the solid, in cavities too.
class TriangleMesh : public MeshLinks {
public:
    /// An edge at which the surface does not close.
    struct Hole {
        Vec3 from;
        Vec3 to;

        /// That meet there: 1 at a border. An even number of them cannot be wound alike.
        std::uint32_t triangles;
    };

    /// The points must be finite, and hold every corner. No triangle is left if none has an area.
    TriangleMesh(std::vector<Vec3> points, std::vector<Triangle> triangles);

    /// The image under a linear map, moved by `shift`. Points and triangles keep
    /// their numbers, and the triangles of a mirror image are wound back.
    [[nodiscard]] TriangleMesh mapped(const Mat3& map, Vec3 shift = {}) const;

    [[nodiscard]] const std::vector<Vec3>& points() const { return points_; }

    [[nodiscard]] std::array<Vec3, 3> corners(std::uint32_t triangle) const {
        const auto [a, b, c] = triangles()[triangle];
        return {points_[a], points_[b], points_[c]};
    }

    /// Of unit length, on the side from which the corners run anticlockwise.
    [[nodiscard]] Vec3 normal(std::uint32_t triangle) const;

    /// Its items are the triangles.
    [[nodiscard]] const BoxTree& tree() const { return tree_; }

    [[nodiscard]] bool is_closed() const { return !hole_; }
    [[nodiscard]] const std::optional<Hole>& hole() const { return hole_; }

    /// Whether a point lies in the solid of a closed mesh. On the surface it may be either.
    [[nodiscard]] bool encloses(Vec3 point) const;

    /// Of the solid of a closed mesh. Where shells overlap, each counts in full.
    [[nodiscard]] MassProperties mass_properties() const;

    /// A point that is farthest along `direction`.
    [[nodiscard]] Vec3 support(Vec3 direction) const;

    /// Of the surface.
    [[nodiscard]] Vec3 nearest_point(Vec3 point) const;

private:
    TriangleMesh() = default;

    std::vector<Vec3> points_;
    BoxTree tree_;
    std::optional<Hole> hole_;
};

/// `mesh` stretched along the axes, or mirrored by a negative factor; itself if all are 1.
[[nodiscard]] std::shared_ptr<const TriangleMesh> scaled(std::shared_ptr<const TriangleMesh> mesh,
                                                         Vec3 scale);

}  // namespace carom
