#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "carom/math/vector.hpp"

namespace carom {

/// Finds the farthest of a few points in some direction by trying them all, four at a time.
class PointScan {
public:
    /// Beyond this many points, a SupportTable is faster.
    static constexpr std::size_t most_points = 96;

    struct alignas(32) Block {
        std::array<double, 4> x;
        std::array<double, 4> y;
        std::array<double, 4> z;
    };

    explicit PointScan(std::span<const Vec3> points);

    /// The least index among equals.
    [[nodiscard]] std::uint32_t farthest(Vec3 direction) const {
        return scan_(blocks_, direction.x, direction.y, direction.z);
    }

private:
    /// Lane k holds the k-th quarter of the points, so the first lane to win has the least index.
    std::vector<Block> blocks_;
    std::uint32_t (*scan_)(std::span<const Block>, double, double, double);
};

}  // namespace carom
