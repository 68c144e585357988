#include "carom/geometry/box_tree.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "carom/math/random.hpp"
#include "carom/math/rotation.hpp"
#include "support/catch.hpp"

namespace carom {
namespace {

std::vector<BoundingBox> scattered_boxes(Random& random, int count) {
    std::vector<BoundingBox> boxes(count);
    for (BoundingBox& box : boxes) {
        const Vec3 center = random.in_ball(3);
        box = grown({center, center}, random.uniform(0, 0.1));
    }
    return boxes;
}

}  // namespace

TEST_CASE("a tree of boxes finds what a look at every box finds") {
    Random random(1);
    for (const int count : {0, 1, 2, 3, 200}) {
        const std::vector<BoundingBox> boxes = scattered_boxes(random, count);
        const BoxTree tree(boxes);
        for (const BoundingBox& region : scattered_boxes(random, 20)) {
            std::multiset<std::uint32_t> within, near, found_within, found_near;
            double least = infinity;
            for (std::uint32_t item = 0; item < boxes.size(); ++item) {
                if (overlap(boxes[item], region)) within.insert(item);
                if (gap_between(boxes[item], region.min) <= 0.3) near.insert(item);
                least = std::min(least, gap_between(boxes[item], region.min));
            }
            tree.for_each_in(region, [&](std::uint32_t item) { found_within.insert(item); });
            tree.for_each_near(region.min, 0.3,
                               [&](std::uint32_t item) { found_near.insert(item); });
            CHECK(found_within == within);
            CHECK(found_near == near);

            double best = infinity;
            int visits = 0;
            const auto gap = [&](const BoundingBox& box) { return gap_between(box, region.min); };
            tree.nearest_first(gap, [&](std::uint32_t item) {
                ++visits;
                return best = std::min(best, gap(boxes[item]));
            });
            CHECK(best == least);
            CHECK(visits <= 10);
        }
    }
}

TEST_CASE("two trees give every pair of boxes that is near, once") {
    Random random(2);
    const std::vector<BoundingBox> mine = scattered_boxes(random, 60);
    const std::vector<BoundingBox> theirs = scattered_boxes(random, 90);
    const Pose pose{{0.3, 0, 0.1}, to_matrix(rotation_by({0.4, 0.5, 0.6}))};
    std::multiset<std::pair<std::uint32_t, std::uint32_t>> near, found;
    for (std::uint32_t a = 0; a < mine.size(); ++a) {
        for (std::uint32_t b = 0; b < theirs.size(); ++b) {
            if (gap_between(mine[a], theirs[b], pose) <= 0.05) near.emplace(a, b);
        }
    }
    BoxTree(mine).for_each_pair(BoxTree(theirs), pose, 0.05,
                                [&](std::uint32_t a, std::uint32_t b) { found.emplace(a, b); });
    CHECK(near.size() > 20);
    CHECK(found == near);
}

TEST_CASE("boxes that coincide, or crowd towards a point, make no deeper a tree than is allowed") {
    std::vector<BoundingBox> boxes(100);
    for (int power = 0; power < 300; ++power) {
        const Vec3 at{std::ldexp(1.0, -2 * power), 0, 0};
        boxes.push_back({at, at});
    }
    const BoxTree tree(boxes);
    std::vector<std::size_t> levels(tree.nodes().size());
    for (std::size_t index = 0; index < levels.size(); ++index) {
        const BoxTree::Node& node = tree.nodes()[index];
        if (!node.is_leaf()) levels[index + 1] = levels[node.second] = levels[index] + 1;
    }
    CHECK(levels.size() == 2 * boxes.size() - 1);
    CHECK(*std::max_element(levels.begin(), levels.end()) < BoxTree::most_levels);
}

}  // namespace carom
