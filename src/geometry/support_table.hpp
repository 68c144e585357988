#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "carom/math/vector.hpp"

namespace carom {

/// Finds the farthest of many points in any direction, in about constant time.
///
/// Directions are binned by where they pierce a cube, each of whose sides is a grid. A cell lists
/// the few points that can be farthest for some direction in it. Unlike a climb over the edges of a
/// hull, this cannot stall on rounding, and it has almost no branches to mispredict.
class SupportTable {
public:
    explicit SupportTable(std::vector<Vec3> points);

    [[nodiscard]] std::uint32_t farthest(const Vec3& direction) const;

private:
    static constexpr std::size_t group_size = 6;

    /// A cell's list, a few at a time; the last group is filled up with repeats.
    struct Group {
        std::array<std::uint32_t, group_size> members;
        std::uint32_t next;  ///< 0 at the end
    };

    struct Patch;

    [[nodiscard]] int cell_at(int side, int row, int column) const {
        return (side * resolution_ + row) * resolution_ + column;
    }

    [[nodiscard]] int cell_of(const Vec3& direction) const;

    void fill(const Patch& patch, const std::vector<std::uint32_t>& candidates);
    [[nodiscard]] std::vector<std::uint32_t> unbeaten(
        const Patch& patch, const std::vector<std::uint32_t>& candidates) const;
    void store(std::size_t cell, const std::vector<std::uint32_t>& candidates);

    std::vector<Vec3> points_;
    std::vector<Group> groups_;  ///< the first of each cell, then the overflow
    int resolution_ = 0;         ///< cells along an edge of the cube
};

}  // namespace carom
