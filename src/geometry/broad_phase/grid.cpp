#include "carom/geometry/broad_phase/grid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "carom/math/hash.hpp"
#include "carom/math/portable.hpp"

namespace carom {
namespace {

constexpr double level_ratio = 3;

/// Spheres this many levels below the plan's largest share the lowest level.
constexpr int lowest_rank = -24;

/// Cells are widened until they hold about this many spheres, which half fills a block...
constexpr double cell_occupancy = 4;

/// ...but to no more than this many diameters, in case the spheres clump.
constexpr double widest_cell = 4;

/// Cells past this one are merged into it, to keep their numbers within 32 bits.
constexpr double last_cell = 1 << 30;

/// Spheres are grown by this share of the lengths involved: many times the rounding of a float, and
/// of a double as far away as the last cell.
constexpr double float_margin = 1e-5;

/// std::floor is a library call on baseline x86-64.
std::int64_t cell_number(double cells) {
    const double bounded = std::clamp(cells, -last_cell, last_cell);
    const auto whole = static_cast<std::int64_t>(bounded);
    return whole - (bounded < static_cast<double>(whole) ? 1 : 0);
}

std::int32_t wrapped_cell(std::int64_t cell, std::int32_t period) {
    if (period > 0 && (cell < 0 || cell >= period)) cell = (cell % period + period) % period;
    return static_cast<std::int32_t>(cell);
}

float with_margin(double radius, Vec3 offset) {
    return static_cast<float>(radius + float_margin * (1 + radius + largest_magnitude(offset)));
}

}  // namespace

void Grid::Plan::include(Vec3 center, double radius) {
    if (count++ == 0) *this = {space, center, center, radius, radius, 1};
    low = min_by_axis(low, center);
    high = max_by_axis(high, center);
    smallest_radius = std::min(smallest_radius, radius);
    largest_radius = std::max(largest_radius, radius);
}

void Grid::reset(const Plan& plan) {
    plan_ = plan;
    for (int axis = 0; axis < 3; ++axis) {
        if (plan.space.period[axis] == 0) continue;
        plan_.low[axis] = plan.space.origin[axis];
        plan_.high[axis] = plan.space.origin[axis] + plan.space.period[axis];
    }
    if (!(plan_.largest_radius > 0)) {
        const double extent = largest_magnitude(plan_.high - plan_.low);
        plan_.largest_radius = extent > 0 ? extent / static_cast<double>(plan.count + 1) : 1;
    }
    level_count_ = 0;
    blocks_.clear();
    blocks_.reserve(plan.count / 2 + 1);
    blocks_.emplace_back();
    free_block_ = 0;
}

Grid::Level& Grid::level_for(double radius) {
    radius = std::max(radius, plan_.smallest_radius);
    int rank = 0;
    double limit = plan_.largest_radius;
    for (; radius > limit; ++rank) limit *= level_ratio;
    for (; radius * level_ratio <= limit && rank > lowest_rank; --rank) limit /= level_ratio;

    for (std::size_t index = 0; index < level_count_; ++index) {
        if (levels_[index].rank == rank) return levels_[index];
    }
    if (level_count_ == levels_.size()) levels_.emplace_back();
    Level& level = levels_[level_count_++];
    level.rank = rank;
    level.largest = 0;
    level.block_count = 0;
    lay_out(level, limit);
    return level;
}

void Grid::lay_out(Level& level, double radius) const {
    const int dimensions = plan_.space.dimensions;
    const Vec3 extent = plan_.high - plan_.low;
    double room = cell_occupancy / static_cast<double>(plan_.count + 1);
    for (int axis = 0; axis < dimensions; ++axis)
        room *= std::max(1.0, extent[axis] / (2 * radius));
    const double diameters = dimensions == 2 ? std::sqrt(room) : portable::cbrt(room);
    level.unit = 2 * radius * std::clamp(diameters, 1 + 4 * float_margin, widest_cell);

    level.cells_per_unit = {};
    level.cell_size = {};
    level.period = {};
    Vec3 counts{1, 1, 1};
    for (int axis = 0; axis < dimensions; ++axis) {
        counts[axis] = std::floor(extent[axis] / level.unit) + 1;
        double size = level.unit;
        if (plan_.space.period[axis] > 0) {
            counts[axis] = std::clamp(counts[axis] - 1, 1.0, last_cell);
            level.period[axis] = static_cast<std::int32_t>(counts[axis]);
            size = plan_.space.period[axis] / counts[axis];
        }
        level.cells_per_unit[axis] = 1 / size;
        level.cell_size[axis] = size / level.unit;
    }

    // Where the box has few enough cells, the keys' low bits simply number them in rows.
    const double cells = counts.x * counts.y * counts.z;
    const bool numbered = cells <= 2 * static_cast<double>(plan_.count);
    level.slots.assign(numbered ? std::bit_ceil(static_cast<std::size_t>(cells)) : 16, 0);
    std::uint64_t row = 1;
    for (int axis = 0; axis < 3; ++axis) {
        level.strides[axis] = mix_bits(golden_gamma * (axis + 1)) | 1;
        if (!numbered) continue;
        level.strides[axis] = level.strides[axis] * level.slots.size() + row;
        row *= static_cast<std::uint64_t>(counts[axis]);
    }
}

Grid::Place Grid::place_of(const Level& level, Vec3 center) const {
    const Vec3 cells = product_by_axis(center - plan_.low, level.cells_per_unit);
    Place place{};
    for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t cell = cell_number(cells[axis]);
        place.offset[axis] = (cells[axis] - static_cast<double>(cell)) * level.cell_size[axis];
        place.cell[axis] = wrapped_cell(cell, level.period[axis]);
        place.key += static_cast<std::uint64_t>(place.cell[axis]) * level.strides[axis];
    }
    return place;
}

void Grid::double_slots(Level& level) {
    LargeArray<std::uint32_t> chains(2 * level.slots.size(), 0);
    chains.swap(level.slots);
    for (std::uint32_t at : chains) {
        while (at != 0) {
            std::uint32_t& chain = level.slots[blocks_[at].key & (level.slots.size() - 1)];
            at = std::exchange(blocks_[at].next, std::exchange(chain, at));
        }
    }
}

std::uint32_t Grid::add_block(Level& level, const Place& place) {
    if (++level.block_count > 2 * level.slots.size()) double_slots(level);
    std::uint32_t at = free_block_;
    if (at != 0) {
        free_block_ = blocks_[at].next;
    } else {
        at = static_cast<std::uint32_t>(blocks_.size());
        blocks_.emplace_back();
    }
    blocks_[at].key = place.key;
    blocks_[at].cell = place.cell;
    blocks_[at].next = std::exchange(level.slots[place.key & (level.slots.size() - 1)], at);
    return at;
}

void Grid::insert(std::uint32_t item, Vec3 center, double radius) {
    Level& level = level_for(radius);
    level.largest = std::max(level.largest, radius);
    const Place place = place_of(level, center);

    std::uint32_t at = level.slots[place.key & (level.slots.size() - 1)];
    while (at != 0 && (blocks_[at].key != place.key || blocks_[at].count == GridBlock::capacity)) {
        at = blocks_[at].next;
    }
    if (at == 0) at = add_block(level, place);

    GridBlock& block = blocks_[at];
    const std::uint32_t lane = block.count++;
    block.items[lane] = item;
    block.x[lane] = static_cast<float>(place.offset.x);
    block.y[lane] = static_cast<float>(place.offset.y);
    block.z[lane] = static_cast<float>(place.offset.z);
    block.radius[lane] = with_margin(radius / level.unit, place.offset);
}

void Grid::erase(std::uint32_t item, Vec3 center, double radius) {
    Level& level = level_for(radius);
    const std::uint64_t key = place_of(level, center).key;
    for (std::uint32_t* link = &level.slots[key & (level.slots.size() - 1)]; *link != 0;) {
        GridBlock& block = blocks_[*link];
        std::uint32_t lane = 0;
        while (lane < block.count && block.items[lane] != item) ++lane;
        if (lane == block.count) {
            link = &block.next;
            continue;
        }
        const std::uint32_t last = --block.count;
        block.items[lane] = block.items[last];
        for (auto* values : {&block.x, &block.y, &block.z, &block.radius}) {
            (*values)[lane] = (*values)[last];
        }
        if (last == 0) {
            const std::uint32_t emptied = std::exchange(*link, block.next);
            block.next = std::exchange(free_block_, emptied);
            --level.block_count;
        }
        return;
    }
}

/// Searches the cells within reach. Returns whether an item may have been found twice, by way of
/// two periodic images.
bool Grid::search_cells(const Level& level, Vec3 center, double radius,
                        std::vector<std::uint32_t>& items) const {
    struct Slice {
        std::uint64_t key;
        float offset;
    };
    constexpr std::int64_t most_slices = 256;
    std::array<std::array<Slice, most_slices>, 3> slices;

    const Vec3 cells = product_by_axis(center - plan_.low, level.cells_per_unit);
    const Vec3 reach = (radius + level.largest) * (1 + float_margin) * level.cells_per_unit;
    std::array<std::int64_t, 3> first{};
    std::array<std::int64_t, 3> count{};
    for (int axis = 0; axis < 3; ++axis) {
        first[axis] = cell_number(cells[axis] - reach[axis]);
        count[axis] = cell_number(cells[axis] + reach[axis]) - first[axis] + 1;
    }
    // Looking up an empty cell costs a fraction of testing a block.
    if (std::max({count[0], count[1], count[2]}) > most_slices ||
        largest_magnitude(cells) >= last_cell ||
        static_cast<std::size_t>(count[0] * count[1] * count[2]) > 27 + 4 * level.block_count) {
        search_all(level, center, radius, items);
        return false;
    }

    bool twice = false;
    for (int axis = 0; axis < 3; ++axis) {
        twice = twice || (level.period[axis] > 0 && count[axis] > level.period[axis]);
        for (std::int64_t i = 0; i < count[axis]; ++i) {
            const std::int64_t cell = first[axis] + i;
            slices[axis][i] = {static_cast<std::uint64_t>(wrapped_cell(cell, level.period[axis])) *
                                   level.strides[axis],
                               static_cast<float>((cells[axis] - static_cast<double>(cell)) *
                                                  level.cell_size[axis])};
        }
    }

    // Listing the blocks before testing them lets their loads from memory overlap.
    const float size = with_margin(radius / level.unit, level.cell_size);
    const std::uint64_t mask = level.slots.size() - 1;
    std::array<GridVisit, 2 * most_slices> visits;
    std::size_t listed = 0;
    for (const Slice& z : std::span(slices[2].data(), count[2])) {
        for (const Slice& y : std::span(slices[1].data(), count[1])) {
            for (const Slice& x : std::span(slices[0].data(), count[0])) {
                const std::uint64_t key = x.key + y.key + z.key;
                const std::uint32_t chain = level.slots[key & mask];
                visits[listed] = {key, chain, x.offset, y.offset, z.offset};
                listed += chain != 0 ? 1 : 0;
            }
            if (listed < most_slices) continue;
            search_blocks(blocks_.data(), {visits.data(), std::exchange(listed, 0)}, size, items);
        }
    }
    search_blocks(blocks_.data(), {visits.data(), listed}, size, items);
    return twice;
}

/// Tests every sphere of a level, for a search that spans more cells than are occupied.
void Grid::search_all(const Level& level, Vec3 center, double radius,
                      std::vector<std::uint32_t>& items) const {
    for (const std::uint32_t chain : level.slots) {
        for (std::uint32_t at = chain; at != 0; at = blocks_[at].next) {
            const GridBlock& block = blocks_[at];
            const Vec3 cell{1.0 * block.cell[0], 1.0 * block.cell[1], 1.0 * block.cell[2]};
            const Vec3 corner = product_by_axis(cell, level.cell_size);
            for (std::uint32_t i = 0; i < block.count; ++i) {
                const Vec3 held = (corner + Vec3{block.x[i], block.y[i], block.z[i]}) * level.unit;
                const double reach = radius * (1 + float_margin) + block.radius[i] * level.unit;
                if (length_squared(plan_.space.shortest(center - plan_.low - held)) <=
                    reach * reach) {
                    items.push_back(block.items[i]);
                }
            }
        }
    }
}

/// The cell of `center` and those beside it, on the first level and without wrapping.
template <class Visit>
void Grid::for_slots_around(Vec3 center, const Visit& visit) const {
    if (level_count_ == 0) return;
    const Level& level = levels_[0];
    const std::uint64_t key = place_of(level, center).key;
    const std::int64_t depth = plan_.space.dimensions == 3 ? 1 : 0;
    for (std::int64_t z = -depth; z <= depth; ++z) {
        for (const std::int64_t y : {-1, 0, 1}) {
            const std::uint64_t row = key + y * level.strides[1] + z * level.strides[2];
            for (const std::int64_t x : {-1, 0, 1})
                visit(level.slots[(row + x * level.strides[0]) & (level.slots.size() - 1)]);
        }
    }
}

void Grid::prefetch_cells(Vec3 center) const {
    for_slots_around(center, [](const std::uint32_t& slot) { prefetch(&slot); });
}

void Grid::prefetch_blocks(Vec3 center) const {
    for_slots_around(center, [&](std::uint32_t chain) { prefetch_all(blocks_[chain]); });
}

void Grid::find_near(Vec3 center, double radius, std::vector<std::uint32_t>& items) const {
    items.clear();
    bool twice = false;
    for (const Level& level : std::span(levels_.data(), level_count_)) {
        if (level.block_count > 0) twice = search_cells(level, center, radius, items) || twice;
    }
    if (!twice) return;
    std::sort(items.begin(), items.end());
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace carom
