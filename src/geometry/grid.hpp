#pragma once

#include <cstdint>
#include <vector>

#include "carom/geometry/space.hpp"

namespace carom {

/// Finds the spheres near a sphere, in open or periodic space and for any mix of sizes.
class Grid {
public:
    /// What the grid should expect. A wrong guess costs time, never a result.
    struct Plan {
        Space space;
        Vec3 low;  ///< the box that holds most of the centres
        Vec3 high;
        double smallest_radius = 0;
        double largest_radius = 0;
        std::size_t count = 0;
    };

    /// Empties the grid, keeping its memory.
    void reset(const Plan& plan);

    void insert(std::uint32_t item, Vec3 center, double radius);

    /// `center` and `radius` must be those given to `insert`.
    void erase(std::uint32_t item, Vec3 center, double radius);

    /// Replaces `items` with every sphere that touches or overlaps this one, each once, and perhaps
    /// some that narrowly miss it. The same calls give the same order on every machine.
    void find_near(Vec3 center, double radius, std::vector<std::uint32_t>& items) const;
};

}  // namespace carom
