#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "carom/geometry/box_tree.hpp"

/// Outlines in the xy plane. The last corner is joined to the first.
///
/// They are cut up here, since the cuts decide which contacts there are, and so the bits of a
/// result. Where several cuts are equally good, a library's choice may change with its version.
namespace carom {

/// Twice the area; negative if the outline runs clockwise.
[[nodiscard]] double twice_signed_area(std::span<const Vec3> outline);

/// The outline anticlockwise, without corners that repeat the one before.
[[nodiscard]] std::vector<Vec3> anticlockwise(std::span<const Vec3> outline);

/// Where two edges cross or touch, other than neighbours at their common corner.
struct SelfContact {
    std::uint32_t first;  ///< the corners at which the edges start
    std::uint32_t second;
    Vec3 place;
};

/// That of the earliest edges, or nothing for a simple outline. A corner may be given twice in
/// turn.
[[nodiscard]] std::optional<SelfContact> find_self_contact(std::span<const Vec3> outline);

/// An anticlockwise outline, made ready for what a TriangleMesh can be asked.
class OutlineSides {
public:
    /// It must outlive this.
    explicit OutlineSides(std::span<const Vec3> outline);

    /// Its items are the sides.
    [[nodiscard]] const BoxTree& tree() const { return tree_; }

    [[nodiscard]] std::array<Vec3, 2> corners(std::uint32_t side) const {
        return {outline_[side], outline_[(side + 1) % outline_.size()]};
    }

    [[nodiscard]] bool encloses(Vec3 point) const;
    [[nodiscard]] Vec3 nearest_point(Vec3 point) const;

private:
    std::span<const Vec3> outline_;
    BoxTree tree_;
};

/// Cuts an anticlockwise outline of n corners into n - 2 triangles. They cover it exactly if it is
/// simple, or only touches itself, and have its signed area in any case.
[[nodiscard]] std::vector<std::array<std::uint32_t, 3>> triangulate(std::span<const Vec3> outline);

/// Cuts a simple anticlockwise outline into convex ones: at most 2 r + 1, if r corners are reflex.
[[nodiscard]] std::vector<std::vector<Vec3>> convex_pieces(std::span<const Vec3> outline);

}  // namespace carom
