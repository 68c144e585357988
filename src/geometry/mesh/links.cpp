#include <algorithm>
#include <numeric>
#include <utility>

#include "carom/geometry/triangle_mesh.hpp"

namespace carom {

MeshLinks::MeshLinks(std::size_t point_count, std::vector<Triangle> triangles)
    : triangles_(std::move(triangles)), next_on_edge_(3 * triangles_.size()) {
    list_fans(point_count);
    link_edges(point_count);
}

/// A counting sort of the edges by their start.
void MeshLinks::list_fans(std::size_t point_count) {
    fan_starts_.assign(point_count + 1, 0);
    for (const Triangle& triangle : triangles_) {
        for (const std::uint32_t point : triangle) ++fan_starts_[point];
    }
    std::partial_sum(fan_starts_.begin(), fan_starts_.end(), fan_starts_.begin());
    fans_.resize(edge_count());
    for (std::uint32_t edge = edge_count(); edge-- > 0;) {
        fans_[--fan_starts_[edge_start(edge)]] = edge;
    }
}

/// Each ring is gathered at the lower of its two points.
void MeshLinks::link_edges(std::size_t point_count) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> spokes;  // the far point, and the edge
    for (std::uint32_t point = 0; point < point_count; ++point) {
        spokes.clear();
        for (const std::uint32_t leaving : fan(point)) {
            const std::uint32_t arriving = leaving - leaving % 3 + (leaving + 2) % 3;
            if (edge_end(leaving) > point) spokes.emplace_back(edge_end(leaving), leaving);
            if (edge_apex(leaving) > point) spokes.emplace_back(edge_apex(leaving), arriving);
        }
        std::sort(spokes.begin(), spokes.end());
        for (std::size_t first = 0, at = 0; at < spokes.size(); ++at) {
            const bool is_last =
                at + 1 == spokes.size() || spokes[at + 1].first != spokes[at].first;
            next_on_edge_[spokes[at].second] = spokes[is_last ? first : at + 1].second;
            if (is_last) first = at + 1;
        }
    }
}

}  // namespace carom
