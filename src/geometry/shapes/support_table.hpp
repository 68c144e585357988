#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "carom/geometry/shapes/point_scan.hpp"
#include "carom/math/vector.hpp"

namespace carom {

/// Finds the farthest of some points in any direction, in about constant time.
///
/// A few points are all tried. For more, directions are binned by where they pierce a cube, each of
/// whose sides is a grid, and a cell lists the points that can be farthest somewhere in it. Unlike
/// a climb over the edges of a hull, this cannot stall on rounding, and has few branches to
/// mispredict.
class SupportTable {
public:
    explicit SupportTable(std::span<const Vec3> points, PointScan scan = fastest_point_scan());

    [[nodiscard]] Vec3 support(Vec3 direction) const {
        const std::size_t place = find(direction);
        const PointBlock& block = blocks_[place / PointBlock::lanes];
        const std::size_t lane = place % PointBlock::lanes;
        return {block.x[lane], block.y[lane], block.z[lane]};
    }

    [[nodiscard]] std::uint32_t index_of_support(Vec3 direction) const {
        return indices_[find(direction)];
    }

    /// Gives a table of three points three others.
    void move_triangle(const std::array<Vec3, 3>& corners) {
        const auto [a, b, c] = corners;
        blocks_[0] = {{a.x, b.x, c.x, c.x}, {a.y, b.y, c.y, c.y}, {a.z, b.z, c.z, c.z}};
    }

private:
    /// A run of `blocks_`.
    struct Cell {
        std::uint32_t first;
        std::uint32_t count;
    };

    struct Patch;

    [[nodiscard]] std::size_t find(Vec3 direction) const {
        const auto [x, y, z] = direction;
        if (resolution_ == 0) return scan_(blocks_, x, y, z);
        const Cell cell = cells_[cell_of(x, y, z)];
        return PointBlock::lanes * cell.first + scan_({&blocks_[cell.first], cell.count}, x, y, z);
    }

    [[nodiscard]] int cell_at(int side, int row, int column) const {
        return (side * resolution_ + row) * resolution_ + column;
    }

    [[nodiscard]] int cell_of(double x, double y, double z) const;

    void fill(const Patch& patch, std::span<const Vec3> points,
              const std::vector<std::uint32_t>& candidates);
    Cell store(std::span<const Vec3> points, const std::vector<std::uint32_t>& chosen,
               std::size_t least_blocks);

    std::vector<PointBlock> blocks_;
    std::vector<std::uint32_t> indices_;  ///< of the point at each place in the blocks
    std::vector<Cell> cells_;
    PointScan scan_;
    int resolution_ = 0;  ///< cells along an edge of the cube; 0 if all points are tried
};

}  // namespace carom
