#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "carom/geometry/bounds.hpp"

namespace carom {

/// A bounding volume hierarchy: a binary tree of boxes with one item in each leaf. It never
/// changes, its queries do not allocate, and the order of their visits follows from the boxes
/// alone.
class BoxTree {
public:
    /// A node's first child is the node after it.
    struct Node {
        BoundingBox box;
        std::uint32_t second = 0;  ///< child; 0 in a leaf
        std::uint32_t item = 0;    ///< of a leaf

        [[nodiscard]] bool is_leaf() const { return second == 0; }
    };

    /// No leaf lies deeper, so a search needs a stack of fixed size.
    static constexpr std::size_t most_levels = 80;

    BoxTree() = default;

    /// Item i has `boxes[i]`. They must be finite.
    explicit BoxTree(std::span<const BoundingBox> boxes);

    [[nodiscard]] bool empty() const { return nodes_.empty(); }
    [[nodiscard]] const BoundingBox& bounds() const { return empty() ? empty_box : nodes_[0].box; }
    [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }

    /// Calls `visit(item)` where `wants(box)` holds for the item's box and all those above it.
    template <class Wants, class Visit>
    void for_each_where(Wants wants, Visit visit) const {
        if (empty()) return;
        std::array<std::uint32_t, most_levels> waiting;
        std::size_t count = 0;
        for (std::uint32_t index = 0;;) {
            const Node& node = nodes_[index];
            if (wants(node.box)) {
                if (!node.is_leaf()) {
                    waiting[count++] = node.second;
                    ++index;
                    continue;
                }
                visit(node.item);
            }
            if (count == 0) return;
            index = waiting[--count];
        }
    }

    template <class Visit>
    void for_each_in(const BoundingBox& region, Visit visit) const {
        for_each_where([&](const BoundingBox& box) { return overlap(box, region); }, visit);
    }

    template <class Visit>
    void for_each_near(Vec3 center, double radius, Visit visit) const {
        for_each_where([&](const BoundingBox& box) { return gap_between(box, center) <= radius; },
                       visit);
    }

    /// Branch and bound, for the item with the least value of something. `bound(box)` is no more
    /// than the value of any item within the box, and a box whose bound is above `limit` is passed
    /// over. `visit(item)` returns the new limit: as a rule, the least value so far.
    template <class Bound, class Visit>
    void nearest_first(Bound bound, Visit visit, double limit = infinity) const {
        if (empty()) return;
        descend(
            std::uint32_t{0}, [&](std::uint32_t index) { return bound(nodes_[index].box); },
            [&](std::uint32_t index) { return nodes_[index].is_leaf(); },
            [&](std::uint32_t index) {
                return std::pair{index + 1, nodes_[index].second};
            },
            [&](std::uint32_t index) { return visit(nodes_[index].item); }, limit);
    }

    /// The same for pairs, with `bound(my box, their box)` and `visit(my item, their item)`.
    template <class Bound, class Visit>
    void nearest_pairs_first(const BoxTree& other, Bound bound, Visit visit,
                             double limit = infinity) const {
        if (empty() || other.empty()) return;
        struct Pair {
            std::uint32_t mine;
            std::uint32_t theirs;
        };
        const auto split_larger = [&](Pair pair) -> std::pair<Pair, Pair> {
            const Node& mine = nodes_[pair.mine];
            const Node& theirs = other.nodes_[pair.theirs];
            if (theirs.is_leaf() || (!mine.is_leaf() && size_of(mine) >= size_of(theirs))) {
                return {{pair.mine + 1, pair.theirs}, {mine.second, pair.theirs}};
            }
            return {{pair.mine, pair.theirs + 1}, {pair.mine, theirs.second}};
        };
        descend(
            Pair{0, 0},
            [&](Pair pair) { return bound(nodes_[pair.mine].box, other.nodes_[pair.theirs].box); },
            [&](Pair pair) {
                return nodes_[pair.mine].is_leaf() && other.nodes_[pair.theirs].is_leaf();
            },
            split_larger,
            [&](Pair pair) {
                return visit(nodes_[pair.mine].item, other.nodes_[pair.theirs].item);
            },
            limit);
    }

    /// Calls `visit(my item, their item)` for all pairs whose boxes are within `margin`, and for
    /// some more where the trees are turned against each other.
    template <class Visit>
    void for_each_pair(const BoxTree& other, const Pose& other_in_mine, double margin,
                       Visit visit) const {
        nearest_pairs_first(
            other,
            [&](const BoundingBox& mine, const BoundingBox& theirs) {
                return gap_between(mine, theirs, other_in_mine);
            },
            [&](std::uint32_t mine, std::uint32_t theirs) {
                visit(mine, theirs);
                return margin;
            },
            margin);
    }

private:
    static double size_of(const Node& node) { return length_squared(node.box.max - node.box.min); }

    /// Depth first, into the half with the lower bound. A place is a node or a pair of nodes.
    template <class Place, class Bound, class IsLeaf, class Split, class Visit>
    static void descend(Place root, Bound bound, IsLeaf is_leaf, Split split, Visit visit,
                        double limit) {
        struct Entry {
            Place place;
            double bound;
        };
        std::array<Entry, 2 * most_levels> waiting;
        waiting[0] = {root, bound(root)};
        for (std::size_t count = 1; count > 0;) {
            const Entry entry = waiting[--count];
            if (entry.bound > limit) continue;
            if (is_leaf(entry.place)) {
                limit = visit(entry.place);
                continue;
            }
            const auto [first, second] = split(entry.place);
            Entry nearer{first, bound(first)};
            Entry farther{second, bound(second)};
            if (farther.bound < nearer.bound) std::swap(nearer, farther);
            waiting[count++] = farther;
            waiting[count++] = nearer;
        }
    }

    std::vector<Node> nodes_;
};

}  // namespace carom
