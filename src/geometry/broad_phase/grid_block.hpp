#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace carom {

/// Up to eight spheres of one cell of a Grid, laid out to be tested at once. They are measured from
/// the cell's corner, so single precision serves at any distance from the origin.
struct alignas(64) GridBlock {
    static constexpr std::uint32_t capacity = 8;

    std::uint64_t key = 0;   ///< of its cell
    std::uint32_t next = 0;  ///< in its chain; 0 at the end
    std::uint32_t count = 0;
    std::array<std::int32_t, 3> cell{};
    alignas(32) std::array<std::uint32_t, capacity> items{};
    std::array<float, capacity> x{};
    std::array<float, capacity> y{};
    std::array<float, capacity> z{};
    std::array<float, capacity> radius{};
};

/// A cell to search, and the centre of the searching sphere as measured from its corner.
struct GridVisit {
    std::uint64_t key;
    std::uint32_t chain;
    float x;
    float y;
    float z;
};

/// Appends the items in the visited cells that meet a sphere of this radius.
void search_blocks(const GridBlock* blocks, std::span<const GridVisit> visits, float radius,
                   std::vector<std::uint32_t>& items);

}  // namespace carom
