#include "carom/geometry/shapes/support_table.hpp"

#include <array>
#include <numeric>

#include "carom/geometry/shapes/highest.hpp"

namespace carom {

namespace {

/// Up to this many points, trying them all is faster than finding a cell.
constexpr std::size_t most_scanned_points = 96;

/// At this density few cells need more than `usual_blocks`. Padding the others to that length makes
/// the end of a scan predictable, which is worth more than the points saved.
constexpr std::size_t points_per_cell = 3;
constexpr std::size_t usual_blocks = 4;

/// Bounds a table at about ten megabytes; beyond it the lists grow instead.
constexpr int finest_resolution = 64;

/// Height is linear in the direction, so a point that another beats at all four corners of a patch
/// is beaten all over it. The rivals tried are the winners at the corners and at the middle, which
/// is the last of the probes.
std::vector<std::uint32_t> unbeaten(std::span<const Vec3> points,
                                    const std::vector<std::uint32_t>& candidates,
                                    const std::array<Vec3, 5>& probes) {
    std::array<Vec3, 5> rivals;
    for (std::size_t probe = 0; probe < probes.size(); ++probe) {
        Highest best;
        for (const std::uint32_t index : candidates) {
            best.offer(dot(points[index], probes[probe]), index);
        }
        rivals[probe] = points[best.index];
    }
    std::vector<std::uint32_t> left;
    for (const std::uint32_t index : candidates) {
        const auto beats = [&](Vec3 rival) {
            const Vec3 lead = rival - points[index];
            return std::min(std::min(dot(lead, probes[0]), dot(lead, probes[1])),
                            std::min(dot(lead, probes[2]), dot(lead, probes[3]))) > 0;
        };
        if (std::none_of(rivals.begin(), rivals.end(), beats)) left.push_back(index);
    }
    return left;
}

}  // namespace

/// A square of cells. Side 2 k of the cube faces along axis k and side 2 k + 1 against it; rows and
/// columns follow the next two axes.
struct SupportTable::Patch {
    int side;
    int row;
    int column;
    int width;

    /// Through the point that is these fractions of the way down and along.
    [[nodiscard]] Vec3 direction(double down, double along, int resolution) const {
        Vec3 result;
        result[side / 2] = side % 2 == 0 ? 1 : -1;
        result[(side / 2 + 1) % 3] = 2 * (row + down * width) / resolution - 1;
        result[(side / 2 + 2) % 3] = 2 * (column + along * width) / resolution - 1;
        return result;
    }
};

SupportTable::SupportTable(std::span<const Vec3> points, PointScan scan) : scan_(scan) {
    std::vector<std::uint32_t> all(points.size());
    std::iota(all.begin(), all.end(), 0U);
    if (all.size() <= most_scanned_points) {
        store(points, all, 0);
        return;
    }
    const auto cells = [&] { return static_cast<std::size_t>(cell_at(6, 0, 0)); };
    resolution_ = 2;
    while (points_per_cell * cells() < all.size() && resolution_ < finest_resolution) {
        resolution_ *= 2;
    }
    cells_.resize(cells());
    for (int side = 0; side < 6; ++side) fill({side, 0, 0, resolution_}, points, all);
}

int SupportTable::cell_of(double x, double y, double z) const {
    const std::array cyclic{x, y, z, x, y};
    const double across = std::max(std::abs(x), std::abs(y));
    const int upright = static_cast<int>(std::abs(z) > across);
    const int axis = 2 * upright + (static_cast<int>(std::abs(y) > std::abs(x)) & ~upright);
    const double middle = 0.5 * resolution_;
    const double scale = middle / std::max(across, std::abs(z));
    const auto bin = [&](double coordinate) {
        const double place = middle + scale * coordinate;
        // Only a direction of zero, or all but zero, gives a place that is not finite.
        return std::isfinite(place) ? std::min(static_cast<int>(place), resolution_ - 1) : 0;
    };
    return cell_at(2 * axis + static_cast<int>(cyclic[axis] < 0), bin(cyclic[axis + 1]),
                   bin(cyclic[axis + 2]));
}

void SupportTable::fill(const Patch& patch, std::span<const Vec3> points,
                        const std::vector<std::uint32_t>& candidates) {
    const auto probe = [&](double down, double along) {
        return patch.direction(down, along, resolution_);
    };
    const std::vector<std::uint32_t> left = unbeaten(
        points, candidates, {probe(0, 0), probe(0, 1), probe(1, 0), probe(1, 1), probe(0.5, 0.5)});
    if (patch.width == 1) {
        cells_[cell_at(patch.side, patch.row, patch.column)] = store(points, left, usual_blocks);
        return;
    }
    const int half = patch.width / 2;
    for (const int row : {patch.row, patch.row + half}) {
        for (const int column : {patch.column, patch.column + half}) {
            fill({patch.side, row, column, half}, points, left);
        }
    }
}

/// Spare places repeat the last point.
SupportTable::Cell SupportTable::store(std::span<const Vec3> points,
                                       const std::vector<std::uint32_t>& chosen,
                                       std::size_t least_blocks) {
    constexpr std::size_t lanes = PointBlock::lanes;
    const std::size_t first = blocks_.size();
    const std::size_t count = std::max(least_blocks, (chosen.size() + lanes - 1) / lanes);
    blocks_.resize(first + count);
    for (std::size_t place = 0; place < lanes * count; ++place) {
        indices_.push_back(chosen[std::min(place, chosen.size() - 1)]);
        const Vec3& point = points[indices_.back()];
        PointBlock& block = blocks_[first + place / lanes];
        block.x[place % lanes] = point.x;
        block.y[place % lanes] = point.y;
        block.z[place % lanes] = point.z;
    }
    return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(count)};
}

}  // namespace carom
