#include "carom/geometry/shapes/polygon.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "carom/geometry/shapes/triangle.hpp"
#include "carom/geometry/triangle_mesh.hpp"

namespace carom {
namespace {

/// Positive if `point` lies to the left of the line from `from` to `to`.
double left_of(Vec3 from, Vec3 to, Vec3 point) { return cross(to - from, point - from).z; }

using Side = std::array<Vec3, 2>;

bool lies_on(const Side& side, Vec3 point) {
    return left_of(side[0], side[1], point) == 0 && contains(box_around(side), {point, point});
}

std::optional<Vec3> common_point(const Side& a, const Side& b) {
    const auto straddles = [](const Side& line, const Side& ends) {
        const auto [low, high] =
            std::minmax({left_of(line[0], line[1], ends[0]), left_of(line[0], line[1], ends[1])});
        return low < 0 && high > 0;
    };
    if (straddles(a, b) && straddles(b, a)) {
        const double before = left_of(b[0], b[1], a[0]);
        return a[0] + before / (before - left_of(b[0], b[1], a[1])) * (a[1] - a[0]);
    }
    for (std::size_t end = 0; end < 2; ++end) {
        if (lies_on(a, b[end])) return b[end];
        if (lies_on(b, a[end])) return a[end];
    }
    return std::nullopt;
}

/// Where `next`, which starts at the end of `side`, doubles back along it.
std::optional<Vec3> fold_between(const Side& side, const Side& next) {
    if (lies_on(side, next[1])) return next[1];
    return lies_on(next, side[0]) ? std::optional(side[0]) : std::nullopt;
}

/// Cuts off one ear after another: a convex corner whose triangle holds no other corner (Meisters
/// 1975). The shortest cut goes first, which keeps the triangles plump.
class EarClipper {
public:
    explicit EarClipper(std::span<const Vec3> outline) : outline_(outline), ring_(outline.size()) {
        const auto count = static_cast<std::uint32_t>(outline.size());
        std::vector<BoundingBox> boxes;
        for (std::uint32_t corner = 0; corner < count; ++corner) {
            ring_[corner] = {(corner + count - 1) % count, (corner + 1) % count};
            ears_.insert(cut_at(corner));
            if (is_convex(corner)) continue;
            blockers_.push_back(corner);
            boxes.push_back({outline[corner], outline[corner]});
        }
        tree_ = BoxTree(boxes);
    }

    std::vector<MeshLinks::Triangle> triangles() && {
        std::uint32_t left = 0;  // a corner that is not cut off
        while (triangles_.size() + 2 < ring_.size()) {
            // Only an outline that crosses itself, or has no area, runs out of ears.
            const bool is_forced = ears_.empty();
            const std::uint32_t corner = is_forced ? left : ears_.begin()->second;
            if (!is_forced) ears_.erase(ears_.begin());
            if (is_forced || is_ear(corner)) left = cut_off(corner);
        }
        return std::move(triangles_);
    }

private:
    struct Link {
        std::uint32_t before;
        std::uint32_t after;
        bool is_cut_off = false;
    };

    [[nodiscard]] std::array<Vec3, 3> triangle_at(std::uint32_t corner) const {
        return {outline_[ring_[corner].before], outline_[corner], outline_[ring_[corner].after]};
    }

    [[nodiscard]] std::pair<double, std::uint32_t> cut_at(std::uint32_t corner) const {
        const auto [before, tip, after] = triangle_at(corner);
        return {length_squared(after - before), corner};
    }

    [[nodiscard]] bool is_convex(std::uint32_t corner) const {
        const auto [before, tip, after] = triangle_at(corner);
        return left_of(before, tip, after) > 0;
    }

    /// If any corner lies in the triangle, then so does one that is not convex.
    [[nodiscard]] bool is_ear(std::uint32_t corner) const {
        const std::array<Vec3, 3> ear = triangle_at(corner);
        const BoundingBox around = box_around(ear);
        bool is_clear = is_convex(corner);
        const auto may_block = [&](const BoundingBox& box) {
            for (std::size_t side = 0; side < 3; ++side) {
                const Vec3 from = ear[side];
                const Vec3 to = ear[(side + 1) % 3];
                const Vec3 leftmost{to.y > from.y ? box.min.x : box.max.x,
                                    to.x > from.x ? box.max.y : box.min.y};
                if (left_of(from, to, leftmost) < 0) return false;
            }
            return is_clear && overlap(box, around);
        };
        tree_.for_each_where(may_block, [&](std::uint32_t item) {
            const std::uint32_t other = blockers_[item];
            is_clear = ring_[other].is_cut_off || std::ranges::count(ear, outline_[other]) > 0;
        });
        return is_clear;
    }

    /// Returns a neighbour. Only the two neighbours can become ears by the cut.
    std::uint32_t cut_off(std::uint32_t corner) {
        const std::uint32_t before = ring_[corner].before;
        const std::uint32_t after = ring_[corner].after;
        triangles_.push_back({before, corner, after});
        for (const std::uint32_t neighbour : {before, after}) ears_.erase(cut_at(neighbour));
        ring_[before].after = after;
        ring_[after].before = before;
        ring_[corner].is_cut_off = true;
        for (const std::uint32_t neighbour : {before, after}) ears_.insert(cut_at(neighbour));
        return after;
    }

    std::span<const Vec3> outline_;
    std::vector<Link> ring_;
    std::set<std::pair<double, std::uint32_t>> ears_;  ///< corners to try, by their cuts
    std::vector<std::uint32_t> blockers_;              ///< the corners that were not convex
    BoxTree tree_;                                     ///< over those
    std::vector<MeshLinks::Triangle> triangles_;
};

}  // namespace

double twice_signed_area(std::span<const Vec3> outline) {
    double sum = 0;
    for (std::size_t corner = 2; corner < outline.size(); ++corner) {
        sum += left_of(outline[0], outline[corner - 1], outline[corner]);
    }
    return sum;
}

std::vector<Vec3> anticlockwise(std::span<const Vec3> outline) {
    std::vector<Vec3> corners(outline.begin(), outline.end());
    corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
    if (corners.size() > 1 && corners.front() == corners.back()) corners.pop_back();
    if (twice_signed_area(corners) < 0) std::reverse(corners.begin(), corners.end());
    return corners;
}

std::optional<SelfContact> find_self_contact(std::span<const Vec3> outline) {
    std::vector<Side> sides;
    std::vector<std::uint32_t> starts;
    std::vector<BoundingBox> boxes;
    for (std::uint32_t corner = 0; corner < outline.size(); ++corner) {
        const Side side{outline[corner], outline[(corner + 1) % outline.size()]};
        if (side[0] == side[1]) continue;
        sides.push_back(side);
        starts.push_back(corner);
        boxes.push_back(box_around(side));
    }
    const BoxTree tree(boxes);
    std::optional<SelfContact> found;
    for (std::uint32_t first = 0; first < sides.size() && !found; ++first) {
        tree.for_each_in(boxes[first], [&](std::uint32_t second) {
            if (second <= first || (found && found->second < starts[second])) return;
            const Side& a = sides[first];
            const Side& b = sides[second];
            const std::optional<Vec3> place = second == first + 1 ? fold_between(a, b)
                                              : second + 1 == first + sides.size()
                                                  ? fold_between(b, a)
                                                  : common_point(a, b);
            if (place) found = {starts[first], starts[second], *place};
        });
    }
    return found;
}

OutlineSides::OutlineSides(std::span<const Vec3> outline) : outline_(outline) {
    std::vector<BoundingBox> boxes(outline.size());
    for (std::uint32_t side = 0; side < boxes.size(); ++side)
        boxes[side] = box_around(corners(side));
    tree_ = BoxTree(boxes);
}

/// By the winding number, from the sides that cross a ray along +x.
bool OutlineSides::encloses(Vec3 point) const {
    int winding = 0;
    tree_.for_each_in({horizontal(point), {infinity, point.y, 0}}, [&](std::uint32_t side) {
        const auto [from, to] = corners(side);
        if (from.y <= point.y && to.y > point.y && left_of(from, to, point) > 0) ++winding;
        if (from.y > point.y && to.y <= point.y && left_of(from, to, point) < 0) --winding;
    });
    return winding > 0;
}

Vec3 OutlineSides::nearest_point(Vec3 point) const {
    Vec3 best = outline_[0];
    tree_.nearest_first([&](const BoundingBox& box) { return gap_between(box, point); },
                        [&](std::uint32_t side) {
                            const auto [from, to] = corners(side);
                            const Vec3 found = nearest_on_side(from, to, point);
                            if (length(found - point) < length(best - point)) best = found;
                            return length(best - point);
                        });
    return best;
}

std::vector<MeshLinks::Triangle> triangulate(std::span<const Vec3> outline) {
    return EarClipper(outline).triangles();
}

/// Hertel and Mehlhorn (1983): triangulate, then take out each cut that leaves both its ends
/// convex.
std::vector<std::vector<Vec3>> convex_pieces(std::span<const Vec3> outline) {
    const MeshLinks links(outline.size(), triangulate(outline));
    const auto start = [&](std::uint32_t edge) { return outline[links.edge_start(edge)]; };
    const auto end = [&](std::uint32_t edge) { return outline[links.edge_end(edge)]; };

    std::vector<std::uint32_t> next(links.edge_count());  // around its piece
    std::vector<std::uint32_t> previous(links.edge_count());
    const auto link = [&](std::uint32_t edge, std::uint32_t following) {
        next[edge] = following;
        previous[following] = edge;
    };
    std::vector<std::pair<double, std::uint32_t>> cuts;  // the longest first
    for (std::uint32_t edge = 0; edge < links.edge_count(); ++edge) {
        link(edge, edge - edge % 3 + (edge + 1) % 3);
        if (links.next_on_edge(edge) > edge)
            cuts.emplace_back(-length(end(edge) - start(edge)), edge);
    }
    std::sort(cuts.begin(), cuts.end());

    std::vector<bool> is_done(links.edge_count());
    const auto is_convex = [&](std::uint32_t edge, std::uint32_t following) {
        return left_of(start(edge), end(edge), end(following)) >= 0;
    };
    for (const auto& [rank, cut] : cuts) {
        const std::uint32_t twin = links.next_on_edge(cut);
        if (!is_convex(previous[cut], next[twin]) || !is_convex(previous[twin], next[cut]))
            continue;
        link(previous[cut], next[twin]);
        link(previous[twin], next[cut]);
        is_done[cut] = is_done[twin] = true;
    }

    std::vector<std::vector<Vec3>> pieces;
    for (std::uint32_t first = 0; first < links.edge_count(); ++first) {
        if (!is_done[first]) pieces.emplace_back();
        for (std::uint32_t edge = first; !is_done[edge]; edge = next[edge]) {
            pieces.back().push_back(start(edge));
            is_done[edge] = true;
        }
    }
    return pieces;
}

}  // namespace carom
