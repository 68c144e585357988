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

    [[nodiscard]] const Vec3& point(std::uint32_t index) const { return points_[index]; }

    [[nodiscard]] std::uint32_t farthest(Vec3 direction) const {
        const Group* group = &groups_[resolution_ == 0 ? 0 : cell_of(direction)];
        Candidate best = farthest_of(*group, direction);
        while (group->next != 0) {
            group = &groups_[group->next];
            best = higher(best, farthest_of(*group, direction));
        }
        return best.index;
    }

private:
    /// A cell's list, four at a time; the last group is filled up with repeats.
    struct Group {
        std::array<std::uint32_t, 4> members;
        std::uint32_t next;  ///< 0 at the end
    };

    struct Candidate {
        double height;
        std::uint32_t index;
    };

    struct Patch;

    /// Selects by a mask, since compilers would branch here and the outcome is a coin toss.
    static Candidate higher(Candidate a, Candidate b) {
        const std::uint32_t mask = 0U - static_cast<std::uint32_t>(b.height > a.height);
        return {std::max(a.height, b.height), a.index ^ ((a.index ^ b.index) & mask)};
    }

    [[nodiscard]] Candidate farthest_of(const Group& group, Vec3 direction) const {
        const auto member = [&](int place) {
            return Candidate{dot(points_[group.members[place]], direction), group.members[place]};
        };
        return higher(higher(member(0), member(1)), higher(member(2), member(3)));
    }

    [[nodiscard]] int cell_at(int side, int row, int column) const {
        return (side * resolution_ + row) * resolution_ + column;
    }

    /// Side 2 k faces along axis k and side 2 k + 1 against it. Rows and columns follow the next
    /// two axes.
    [[nodiscard]] int cell_of(Vec3 direction) const {
        const auto [x, y, z] = direction;
        const std::array<double, 5> cyclic{x, y, z, x, y};
        const double across = std::max(std::abs(x), std::abs(y));
        const int upright = static_cast<int>(std::abs(z) > across);
        const int axis = 2 * upright + (static_cast<int>(std::abs(y) > std::abs(x)) & ~upright);
        const double middle = 0.5 * resolution_;
        const double scale = middle / std::max(across, std::abs(z));
        const auto bin = [&](double coordinate) {  // in this order, a NaN becomes 0
            return static_cast<int>(
                std::min(std::max(0.0, middle + scale * coordinate), resolution_ - 0.5));
        };
        return cell_at(2 * axis + static_cast<int>(cyclic[axis] < 0), bin(cyclic[axis + 1]),
                       bin(cyclic[axis + 2]));
    }

    void fill(const Patch& patch, const std::vector<std::uint32_t>& candidates);
    [[nodiscard]] std::vector<std::uint32_t> unbeaten(
        const Patch& patch, const std::vector<std::uint32_t>& candidates) const;
    void store(std::size_t cell, const std::vector<std::uint32_t>& candidates);

    std::vector<Vec3> points_;
    std::vector<Group> groups_;  ///< the first of each cell, then the overflow
    int resolution_ = 0;         ///< cells along an edge of the cube; 0 for one list of all points
};

}  // namespace carom
