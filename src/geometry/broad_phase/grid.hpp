#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "carom/geometry/broad_phase/grid_block.hpp"
#include "carom/geometry/space.hpp"
#include "carom/math/large_array.hpp"

namespace carom {

/// Finds the spheres near a sphere, in open or periodic space and for any mix of sizes.
///
/// Spheres are filed by their centres in cells, on one level for each factor of three in size.
/// Only occupied cells take memory: a hash table finds them, and is free of collisions while the
/// spheres stay in the planned box.
class Grid {
public:
    /// What the grid should expect. A wrong guess costs time, never a result.
    struct Plan {
        Space space;
        Vec3 low;  ///< the box that holds most of the centres
        Vec3 high;

        /// Smaller spheres are filed with those of this radius. A search much wider than a level's
        /// cells must test all that the level holds, so this should be near the searches' own.
        double smallest_radius = 0;
        double largest_radius = 0;
        std::size_t count = 0;

        /// Widens the plan to take in one more sphere.
        void include(Vec3 center, double radius);
    };

    /// Empties the grid, keeping its memory.
    void reset(const Plan& plan);

    void insert(std::uint32_t item, Vec3 center, double radius);

    /// `center` and `radius` must be those given to `insert`.
    void erase(std::uint32_t item, Vec3 center, double radius);

    /// Replaces `items` with every sphere that touches or overlaps this one, each once, and perhaps
    /// some that narrowly miss it. The same calls give the same order on every machine.
    void find_near(Vec3 center, double radius, std::vector<std::uint32_t>& items) const;

    // Hints that a search near `center` is coming. The second reads what the first prefetches.
    void prefetch_cells(Vec3 center) const;
    void prefetch_blocks(Vec3 center) const;

private:
    using Cell = std::array<std::int32_t, 3>;

    struct Level {
        int rank = 0;         ///< it holds radii up to 3^rank times the plan's largest
        double largest = 0;   ///< the largest radius that it has held
        Vec3 cells_per_unit;  ///< 0 along z in 2D
        double unit = 0;      ///< blocks measure in this length, so that floats cannot overflow
        Vec3 cell_size;       ///< in `unit`s
        Cell period{};        ///< in cells; 0 along an axis that does not repeat
        std::array<std::uint64_t, 3> strides{};  ///< a cell's key is its dot product with these
        LargeArray<std::uint32_t> slots;         ///< chains of blocks, by the key's low bits
        std::size_t block_count = 0;
    };

    /// A point as its cell on some level and its offset from that cell's corner.
    struct Place {
        Cell cell;
        Vec3 offset;
        std::uint64_t key;
    };

    Level& level_for(double radius);
    void lay_out(Level& level, double radius) const;
    [[nodiscard]] Place place_of(const Level& level, Vec3 center) const;
    std::uint32_t add_block(Level& level, const Place& place);
    void double_slots(Level& level);
    template <class Visit>
    void for_slots_around(Vec3 center, const Visit& visit) const;
    bool search_cells(const Level& level, Vec3 center, double radius,
                      std::vector<std::uint32_t>& items) const;
    void search_all(const Level& level, Vec3 center, double radius,
                    std::vector<std::uint32_t>& items) const;

    Plan plan_;
    std::vector<Level> levels_;  ///< the first `level_count_` are in use
    std::size_t level_count_ = 0;
    LargeArray<GridBlock> blocks_;  ///< block 0 ends every chain
    std::uint32_t free_block_ = 0;
};

}  // namespace carom
