#include "carom/geometry/box_tree.hpp"

#include <algorithm>
#include <tuple>

namespace carom {
namespace {

/// Below this level items are halved by count, which ends within 32 more levels.
constexpr std::size_t levels_split_by_place = BoxTree::most_levels - 34;

/// Splits from the top down, across the middle of the longest side of the box of the centres.
/// Which items go to each side does not depend on their order, so neither does the tree.
class BoxTreeBuilder {
public:
    struct Item {
        Vec3 center;
        std::uint32_t index;
    };

    BoxTreeBuilder(std::span<const BoundingBox> boxes, std::vector<BoxTree::Node>& nodes)
        : boxes_(boxes), nodes_(nodes) {}

    void add(std::span<Item> items, std::size_t level) {
        if (items.size() == 1) {
            nodes_.push_back({boxes_[items[0].index], 0, items[0].index});
            return;
        }
        const std::size_t index = nodes_.size();
        const std::size_t count = split(items, level);
        nodes_.emplace_back();
        add(items.first(count), level + 1);
        const auto second = static_cast<std::uint32_t>(nodes_.size());
        add(items.subspan(count), level + 1);
        nodes_[index] = {merged(nodes_[index + 1].box, nodes_[second].box), second};
    }

private:
    /// Moves the items of the first child to the front, and returns their number.
    static std::size_t split(std::span<Item> items, std::size_t level) {
        BoundingBox centers = empty_box;
        for (const Item& item : items) centers = merged(centers, {item.center, item.center});
        const Vec3 size = centers.max - centers.min;
        const double longest = largest_magnitude(size);
        const auto axis = size.x == longest ? &Vec3::x : size.y == longest ? &Vec3::y : &Vec3::z;
        const double middle = center_of(centers).*axis;

        if (level < levels_split_by_place && centers.min.*axis < middle) {
            const auto is_low = [&](const Item& item) { return item.center.*axis < middle; };
            return std::partition(items.begin(), items.end(), is_low) - items.begin();
        }
        const auto half = items.begin() + std::ssize(items) / 2;
        std::nth_element(items.begin(), half, items.end(), [&](const Item& a, const Item& b) {
            return std::tie(a.center.*axis, a.index) < std::tie(b.center.*axis, b.index);
        });
        return items.size() / 2;
    }

    std::span<const BoundingBox> boxes_;
    std::vector<BoxTree::Node>& nodes_;
};

}  // namespace

BoxTree::BoxTree(std::span<const BoundingBox> boxes) {
    if (boxes.empty()) return;
    std::vector<BoxTreeBuilder::Item> items(boxes.size());
    for (std::uint32_t index = 0; index < boxes.size(); ++index) {
        items[index] = {center_of(boxes[index]), index};
    }
    nodes_.reserve(2 * boxes.size() - 1);
    BoxTreeBuilder(boxes, nodes_).add(items, 0);
}

}  // namespace carom
