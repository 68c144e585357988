#include "carom/geometry/support_table.hpp"

#include <numeric>

#include "carom/geometry/highest.hpp"

namespace carom {

namespace {

/// With this many cells to a point, most cells list no more than one group.
constexpr std::size_t cells_per_point = 6;

/// Bounds a table at a few megabytes; beyond it the lists grow instead.
constexpr int finest_resolution = 128;

}  // namespace

/// A square of cells on one side of the cube.
struct SupportTable::Patch {
    int side;
    int row;
    int column;
    int width;
};

SupportTable::SupportTable(std::vector<Vec3> points) : points_(std::move(points)) {
    std::vector<std::uint32_t> all(points_.size());
    std::iota(all.begin(), all.end(), 0U);
    const auto cells = [&] { return static_cast<std::size_t>(cell_at(6, 0, 0)); };
    resolution_ = 2;
    while (cells() < cells_per_point * all.size() && resolution_ < finest_resolution) {
        resolution_ *= 2;
    }
    groups_.resize(cells());
    for (int side = 0; side < 6; ++side) fill({side, 0, 0, resolution_}, all);
}

/// Side 2 k faces along axis k and side 2 k + 1 against it. Rows and columns follow the next two
/// axes.
int SupportTable::cell_of(const Vec3& direction) const {
    const auto& [x, y, z] = direction;
    const std::array<const double*, 5> cyclic{&x, &y, &z, &x, &y};
    const double across = std::max(std::abs(x), std::abs(y));
    const int upright = static_cast<int>(std::abs(z) > across);
    const int axis = 2 * upright + (static_cast<int>(std::abs(y) > std::abs(x)) & ~upright);
    const double middle = 0.5 * resolution_;
    const double largest = std::max(across, std::abs(z));
    const auto bin = [&](double coordinate) {
        const double place = middle + middle * (coordinate / largest);
        return std::isnan(place) ? 0 : std::min(static_cast<int>(place), resolution_ - 1);
    };
    return cell_at(2 * axis + static_cast<int>(*cyclic[axis] < 0), bin(*cyclic[axis + 1]),
                   bin(*cyclic[axis + 2]));
}

std::uint32_t SupportTable::farthest(const Vec3& direction) const {
    Highest best;
    for (const Group* group = &groups_[cell_of(direction)];; group = &groups_[group->next]) {
        for (const std::uint32_t index : group->members) {
            best.offer(dot(points_[index], direction), index);
        }
        if (group->next == 0) return best.index;
    }
}

void SupportTable::fill(const Patch& patch, const std::vector<std::uint32_t>& candidates) {
    const std::vector<std::uint32_t> left = unbeaten(patch, candidates);
    if (patch.width == 1) {
        store(cell_at(patch.side, patch.row, patch.column), left);
        return;
    }
    const int half = patch.width / 2;
    for (const int row : {patch.row, patch.row + half}) {
        for (const int column : {patch.column, patch.column + half}) {
            fill({patch.side, row, column, half}, left);
        }
    }
}

/// Height is linear in the direction, so a point that another beats at all four corners of a patch
/// is beaten all over it. The rivals tried are the winners at the corners and at the middle.
std::vector<std::uint32_t> SupportTable::unbeaten(
    const Patch& patch, const std::vector<std::uint32_t>& candidates) const {
    const int axis = patch.side / 2;
    const auto direction = [&](double down, double along) {
        Vec3 result;
        result[axis] = patch.side % 2 == 0 ? 1 : -1;
        result[(axis + 1) % 3] = 2 * (patch.row + down * patch.width) / resolution_ - 1;
        result[(axis + 2) % 3] = 2 * (patch.column + along * patch.width) / resolution_ - 1;
        return result;
    };
    const std::array probes{direction(0, 0), direction(0, 1), direction(1, 0), direction(1, 1),
                            direction(0.5, 0.5)};
    std::array<Vec3, probes.size()> rivals;
    for (std::size_t probe = 0; probe < probes.size(); ++probe) {
        Highest best;
        for (const std::uint32_t index : candidates) {
            best.offer(dot(points_[index], probes[probe]), index);
        }
        rivals[probe] = points_[best.index];
    }

    std::vector<std::uint32_t> left;
    left.reserve(candidates.size());
    for (const std::uint32_t index : candidates) {
        const auto beats = [&](Vec3 rival) {
            const Vec3 lead = rival - points_[index];
            return std::min(std::min(dot(lead, probes[0]), dot(lead, probes[1])),
                            std::min(dot(lead, probes[2]), dot(lead, probes[3]))) > 0;
        };
        if (std::none_of(rivals.begin(), rivals.end(), beats)) left.push_back(index);
    }
    return left;
}

void SupportTable::store(std::size_t cell, const std::vector<std::uint32_t>& candidates) {
    std::size_t group = cell;
    for (std::size_t first = 0; first < candidates.size(); first += group_size) {
        if (first > 0) {
            groups_[group].next = static_cast<std::uint32_t>(groups_.size());
            group = groups_.size();
            groups_.emplace_back();
        }
        for (std::size_t place = 0; place < group_size; ++place) {
            groups_[group].members[place] =
                candidates[std::min(first + place, candidates.size() - 1)];
        }
    }
}

}  // namespace carom
