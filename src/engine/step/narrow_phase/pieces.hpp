#pragma once

#include <array>
#include <span>
#include <vector>

#include "carom/engine/step/narrow_phase/gap.hpp"
#include "carom/engine/step/narrow_phase/outline.hpp"
#include "carom/engine/step/world/concave.hpp"
#include "carom/geometry/shapes/core.hpp"

namespace carom::step {

/// Which of a pair's two shapes.
enum class Side : std::uint8_t { a, b };

/// A piece of a concave shape, or the whole of any other, as it lies in a PosedPair.
struct Piece {
    const Proxy* proxy = nullptr;        ///< for a triangle, that of its whole shape
    const TriangleMesh* mesh = nullptr;  ///< null unless it is a triangle
    std::uint32_t item = 0;              ///< its number in its tree
    bool is_whole = false;               ///< it is all of its shape

    /// Of a triangle that NearPieces has found: from in front, and from behind, none of its edges
    /// is a ridge or a border. Only the corners and curves of other things can touch it there.
    std::array<bool, 2> is_sheltered{};

    double rounding = 0;

    Vec3 middle;                  ///< roughly
    Pose pose;                    ///< of what is not a triangle
    std::array<Vec3, 3> corners;  ///< of a triangle
    Vec3 face;  ///< the normal of a triangle or a plane; from the centre of an arc to its end

    [[nodiscard]] bool is_triangle() const { return mesh != nullptr; }

    /// A triangle of a solid, whose `face` points out of it.
    [[nodiscard]] bool is_one_sided() const { return is_triangle() && proxy->concave->is_solid; }

    /// A plane, a circle or the curve of an arc. No plane need pass between it and what it holds.
    [[nodiscard]] bool is_enclosing() const {
        return !is_triangle() && !proxy->convex && proxy->type != ShapeType::ball;
    }

    [[nodiscard]] bool is_point() const {
        return !is_triangle() && (!proxy->convex || proxy->convex->core().is_point());
    }

    /// Whether it is round anywhere.
    [[nodiscard]] bool is_smooth() const {
        return rounding > 0 ||
               (!is_triangle() && proxy->convex && proxy->convex->core().is_curved());
    }

    [[nodiscard]] Vec3 core_support(Vec3 direction) const {
        if (is_triangle()) {
            const Vec3 ahead = corners[dot(corners[1] - corners[0], direction) > 0 ? 1 : 0];
            return dot(corners[2] - ahead, direction) > 0 ? corners[2] : ahead;
        }
        if (!proxy->convex) return pose.position;
        return pose.to_world(
            proxy->convex->core().support(transpose_times(pose.rotation, direction)));
    }

    /// How far it gets along a unit vector.
    [[nodiscard]] double reach_along(Vec3 direction) const {
        return dot(direction, core_support(direction)) + rounding;
    }

    /// Whether a point lies over a triangle, as seen along its normal, or within `margin` of that.
    [[nodiscard]] bool lies_under(Vec3 point, double margin) const;

    /// Makes `outline` the feature of its core that faces `direction`.
    void find_outline(Vec3 direction, Outline& outline) const;
};

/// The gap between the shadows of two pieces on a unit vector. For a plane that must be its normal.
[[nodiscard]] inline double gap_along(const Piece& a, const Piece& b, Vec3 direction) {
    return -(a.reach_along(direction) + b.reach_along(-direction));
}

/// Whether a point is in a convex piece, or within `margin` of it.
[[nodiscard]] bool passes_through(const Piece& piece, Vec3 point, double margin);

/// The same piece, where its side has another pose.
[[nodiscard]] Piece moved(const Piece& piece, const PosedPair& shapes, Side side);

/// A piece as a collider of its own, for the convex queries. That of a triangle is valid until this
/// thread next asks for one on the same side.
[[nodiscard]] const Proxy& proxy_of(const Piece& piece, Side side);

/// `shapes`, narrowed to two of their pieces. It is valid as long as the proxies above.
[[nodiscard]] PosedPair narrowed(const PosedPair& shapes, const Piece& a, const Piece& b);

/// Whether, at a point of its surface, a piece is hidden behind others of its shape from what lies
/// along `outward`: another passes through the point, and rises past it by more than `flush`.
[[nodiscard]] bool is_buried(const PosedPair& shapes, Side side, const Piece& piece, Vec3 point,
                             Vec3 outward, double flush);

/// The middle phase: finds the pairs of pieces of two shapes that may be near each other.
class NearPieces {
public:
    struct Couple {
        std::uint32_t a;
        std::uint32_t b;
    };

    /// Returns a lower bound, above `limit`, on the gaps of all those that it leaves out. A ridge
    /// counts as flat if over the pair's size it rises by no more than `flatness`.
    double find(const PosedPair& shapes, double limit, double flatness);

    [[nodiscard]] std::span<const Couple> couples() const { return couples_; }
    [[nodiscard]] const Piece& a(Couple couple) const { return of_a_[couple.a]; }
    [[nodiscard]] const Piece& b(Couple couple) const { return of_b_[couple.b]; }

private:
    /// Pairs the last piece of the other side with the near ones of this.
    void find_near_last(const PosedPair& shapes, Side side);
    void find_in_trees(const PosedPair& shapes, const Concave::Tree& first,
                       const Concave::Tree& second);

    double limit_ = 0;
    double flatness_ = 0;
    double beyond_ = 0;
    std::vector<Piece> of_a_;
    std::vector<Piece> of_b_;
    std::vector<Couple> couples_;
    std::vector<std::uint32_t> items_;
    std::vector<std::uint32_t> places_;  ///< by item: where its piece is, unless that is stale
};

}  // namespace carom::step
