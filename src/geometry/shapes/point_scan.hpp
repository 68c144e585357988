#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace carom {

/// Four points, laid out for vector instructions.
struct alignas(32) PointBlock {
    static constexpr std::size_t lanes = 4;

    std::array<double, lanes> x;
    std::array<double, lanes> y;
    std::array<double, lanes> z;
};

/// Finds the point that is farthest along (x, y, z), as `lanes * block + lane`. Among equals it
/// takes the first lane, and in that the first block.
using PointScan = std::size_t (*)(std::span<const PointBlock> blocks, double x, double y, double z);

[[nodiscard]] PointScan plain_point_scan();

/// The same, with vector instructions if they are enabled.
[[nodiscard]] PointScan fastest_point_scan();

}  // namespace carom
