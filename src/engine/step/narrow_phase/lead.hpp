#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/narrow_phase/manifold.hpp"
#include "carom/engine/step/narrow_phase/pieces.hpp"

namespace carom::step {

/// What is known of the gap between two pieces.
struct Lead {
    const Piece* a = nullptr;
    const Piece* b = nullptr;

    /// Until it is measured, only a lower bound and the direction that gives it.
    Gap gap{.width = -infinity};
    bool is_measured = false;
    bool is_on_face = false;   ///< a corner or a curve of one lies over a triangle of the other
    bool is_inside = false;    ///< one lies wholly behind a triangle of the other, which is a solid
    bool has_crossed = false;  ///< a is thin, and has sunk halfway through b from `gap.normal`

    /// Whether the normal comes from within a solid, where no contact can.
    [[nodiscard]] bool faces_away() const;

    void try_direction(Vec3 direction) {
        const double width = gap_along(*a, *b, direction);
        if (width > gap.width) gap = {width, direction, {}};
    }
};

/// Where two shapes last touched, in their present poses.
struct Hint {
    Vec3 normal;
    Vec3 on_b;
    bool is_placed = false;  ///< it has that point
};

/// Replaces `hints` with the different normals of an earlier manifold, if any, and then `guess`.
void list_hints(const PosedPair& shapes, const Manifold* last, Vec3 guess,
                std::vector<Hint>& hints);

/// Bounds the gap between two convex pieces by the planes of triangles and by earlier normals,
/// which costs a few support points. That settles a ball, and anything that lies over a triangle.
[[nodiscard]] Lead first_lead(const Piece& a, const Piece& b, std::span<const Hint> hints,
                              double size, double limit);

/// Measures what is still only bounded. A width above `limit` may be only a better bound.
void measure(Lead& lead, const PosedPair& shapes, double limit, double flush, Care care);

}  // namespace carom::step
