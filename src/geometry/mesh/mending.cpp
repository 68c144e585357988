#include "carom/geometry/mesh/mending.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

#include "carom/geometry/shapes/triangle.hpp"
#include "carom/math/hash.hpp"
#include "carom/math/large_array.hpp"

namespace carom {
namespace {

using MeshTriangles = std::vector<MeshLinks::Triangle>;

constexpr std::uint32_t no_point = std::numeric_limits<std::uint32_t>::max();

/// A crack narrower than this share of the mesh's diagonal is closed. STL holds single precision,
/// and text files as a rule six or seven digits.
constexpr double seam_width = 1e-6;

/// But only if it is also narrower than this share of an edge beside it, so that a small part of a
/// large mesh keeps its openings.
constexpr double seam_share_of_edge = 1e-2;

/// A triangle lower than this share of its base may be three points of one line, rounded.
constexpr double sliver_height = 1e-5;

/// Splitting a triangle can leave a new sliver, so mending is repeated, up to this many times.
constexpr int most_mending_rounds = 4;

void renumber(MeshTriangles& triangles, const std::vector<std::uint32_t>& numbers) {
    for (MeshLinks::Triangle& triangle : triangles) {
        for (std::uint32_t& corner : triangle) corner = numbers[corner];
    }
    std::erase_if(triangles, [](const MeshLinks::Triangle& triangle) {
        return triangle[0] == triangle[1] || triangle[1] == triangle[2] ||
               triangle[2] == triangle[0];
    });
}

/// For each point, the first that equals it. The table is probed in turn from a point's hash.
std::vector<std::uint32_t> first_equals(const std::vector<Vec3>& points) {
    std::vector<std::uint32_t> table(std::bit_ceil(points.size() * 3 / 2 + 1), no_point);
    const std::size_t mask = table.size() - 1;
    std::vector<std::uint32_t> firsts(points.size());  // until a point's turn, its first slot
    for (std::uint32_t point = 0; point < points.size(); ++point) {
        Digest hash;
        hash.add(points[point]);
        firsts[point] = hash.value() & mask;
    }
    constexpr std::size_t look_ahead = 16;  // a large table misses the cache at every probe
    for (std::uint32_t point = 0; point < points.size(); ++point) {
        if (point + look_ahead < points.size()) prefetch(&table[firsts[point + look_ahead]]);
        std::size_t slot = firsts[point];
        while (table[slot] != no_point && points[table[slot]] != points[point]) {
            slot = (slot + 1) & mask;
        }
        if (table[slot] == no_point) table[slot] = point;
        firsts[point] = table[slot];
    }
    return firsts;
}

void drop_unused_points(std::vector<Vec3>& points, MeshTriangles& triangles) {
    std::vector<std::uint32_t> numbers(points.size(), no_point);
    for (const MeshLinks::Triangle& triangle : triangles) {
        for (const std::uint32_t corner : triangle) numbers[corner] = 0;
    }
    std::uint32_t count = 0;
    for (std::size_t point = 0; point < points.size(); ++point) {
        if (numbers[point] == no_point) continue;
        points[count] = points[point];
        numbers[point] = count++;
    }
    points.resize(count);
    points.shrink_to_fit();
    renumber(triangles, numbers);
}

/// One edge for each side that an odd number of triangles share: where the surface is open.
std::vector<std::uint32_t> open_edges(const MeshLinks& links) {
    std::vector<std::uint32_t> edges;
    for (std::uint32_t edge = 0; edge < links.edge_count(); ++edge) {
        if (links.is_last_on_edge(edge) && links.triangles_on_edge(edge) % 2 == 1) {
            edges.push_back(edge);
        }
    }
    return edges;
}

/// Each step returns whether it changed anything.
class Mender {
public:
    Mender(const std::vector<Vec3>& points, MeshLinks links)
        : points_(points),
          links_(std::move(links)),
          tolerance_(seam_width * 2 * length(half_size_of(box_around(points)))) {}

    MeshLinks mended() && {
        for (int round = 0; round < most_mending_rounds; ++round) {
            bool changed = drop_slivers();
            changed |= close_seams();
            changed |= drop_doubles();
            changed |= split_at_junctions();
            if (!changed) break;
        }
        return std::move(links_);
    }

private:
    /// The points on open edges, each with how far it may be moved to close a crack.
    struct Border {
        std::vector<std::uint32_t> edges;
        std::vector<std::uint32_t> points;  ///< ascending
        std::vector<double> reach;          ///< for every point of the mesh
        BoxTree tree;                       ///< over `points`
    };

    [[nodiscard]] Border border() const {
        Border found{open_edges(links_)};
        if (found.edges.empty()) return found;
        found.reach.resize(points_.size());
        for (const std::uint32_t edge : found.edges) {
            const std::array ends{links_.edge_start(edge), links_.edge_end(edge)};
            const double span = length(points_[ends[1]] - points_[ends[0]]);
            const double reach = std::min(tolerance_, seam_share_of_edge * span);
            for (const std::uint32_t end : ends)
                found.reach[end] = std::max(found.reach[end], reach);
        }
        std::vector<BoundingBox> boxes;
        for (std::uint32_t point = 0; point < points_.size(); ++point) {
            if (found.reach[point] == 0) continue;
            found.points.push_back(point);
            boxes.push_back({points_[point], points_[point]});
        }
        found.tree = BoxTree(boxes);
        return found;
    }

    bool take(MeshTriangles triangles) {
        links_ = {};
        links_ = MeshLinks(points_.size(), std::move(triangles));
        return true;
    }

    bool drop(const std::vector<bool>& is_dropped) {
        if (std::find(is_dropped.begin(), is_dropped.end(), true) == is_dropped.end()) return false;
        MeshTriangles kept;
        for (std::size_t triangle = 0; triangle < is_dropped.size(); ++triangle) {
            if (!is_dropped[triangle]) kept.push_back(links_.triangles()[triangle]);
        }
        return take(std::move(kept));
    }

    /// A triangle with no area, or a cap: one whose apex lies on its base but for the rounding of
    /// the file, so that its normal means nothing. A needle may be the rim of a thin plate.
    [[nodiscard]] bool is_sliver(const MeshLinks::Triangle& triangle) const {
        const Vec3 corner = points_[triangle[0]];
        const Vec3 u = points_[triangle[1]] - corner;
        const Vec3 v = points_[triangle[2]] - corner;
        const auto [shortest, base] = std::minmax({length(u), length(v), length(u - v)});
        const double height = length(triangle_normal(u, v)) / base;
        const double rounding = 4 * epsilon * (largest_magnitude(corner) + base);
        return !(height > rounding) ||
               (height <= std::min(tolerance_, sliver_height * base) && shortest > 4 * tolerance_);
    }

    /// That leaves a seam or a T-junction, for the later steps to close.
    bool drop_slivers() {
        std::vector<bool> slivers;
        for (const auto& triangle : links_.triangles()) slivers.push_back(is_sliver(triangle));
        return drop(slivers);
    }

    /// Each point of the border takes the later ones within its reach that are still free.
    bool close_seams() {
        const Border open = border();
        std::vector<std::uint32_t> numbers(open.reach.size());
        std::iota(numbers.begin(), numbers.end(), 0);
        bool found = false;
        for (const std::uint32_t point : open.points) {
            if (numbers[point] != point) continue;
            open.tree.for_each_near(points_[point], open.reach[point], [&](std::uint32_t item) {
                const std::uint32_t other = open.points[item];
                if (other <= point || numbers[other] != other) return;
                numbers[other] = point;
                found = true;
            });
        }
        if (!found) return false;
        MeshTriangles triangles = links_.triangles();
        renumber(triangles, numbers);
        return take(std::move(triangles));
    }

    /// For each triangle, how many have its three corners; 0 for all but the first of those.
    [[nodiscard]] std::vector<std::uint32_t> count_copies() const {
        std::vector<std::uint32_t> copies(links_.triangles().size(), 1);
        std::vector<std::array<std::uint32_t, 3>> others;  // two higher corners, and the triangle
        for (std::uint32_t point = 0; point < points_.size(); ++point) {
            others.clear();
            for (const std::uint32_t edge : links_.fan(point)) {
                const auto [low, high] =
                    std::minmax({links_.edge_end(edge), links_.edge_apex(edge)});
                if (low > point) others.push_back({low, high, edge / 3});
            }
            std::sort(others.begin(), others.end());
            for (std::size_t first = 0, at = 1; at < others.size(); ++at) {
                if (others[at][0] == others[first][0] && others[at][1] == others[first][1]) {
                    ++copies[others[first][2]];
                    copies[others[at][2]] = 0;
                } else {
                    first = at;
                }
            }
        }
        return copies;
    }

    /// One of the copies of a triangle is kept, as of a sheet with two sides. But where two solids
    /// share a wall, neither is: a patch of doubled triangles goes if that closes more edges than
    /// it opens, and is not all of a surface.
    bool drop_doubles() {
        std::vector<std::uint32_t> copies = count_copies();
        std::vector<bool> is_dropped(copies.size());
        for (std::size_t at = 0; at < copies.size(); ++at) is_dropped[at] = copies[at] == 0;
        if (!drop(is_dropped)) return false;
        std::erase(copies, 0);

        is_dropped.assign(copies.size(), false);
        std::vector<bool> is_seen(copies.size());
        std::vector<bool> is_counted(links_.edge_count());
        for (std::uint32_t seed = 0; seed < copies.size(); ++seed) {
            if (copies[seed] == 1 || is_seen[seed]) continue;
            std::vector<std::uint32_t> patch{seed};
            is_seen[seed] = true;
            std::int64_t edges_closed = 0;
            for (std::size_t at = 0; at < 3 * patch.size(); ++at) {
                std::uint32_t all = 0;
                std::uint32_t doubled = 0;
                for (std::uint32_t edge = 3 * patch[at / 3] + at % 3; !is_counted[edge];
                     edge = links_.next_on_edge(edge)) {
                    is_counted[edge] = true;
                    ++all;
                    if (copies[edge / 3] == 1) continue;
                    ++doubled;
                    if (!is_seen[edge / 3]) patch.push_back(edge / 3);
                    is_seen[edge / 3] = true;
                }
                if (doubled % 2 == 1) edges_closed += all % 2 == 1 && all > doubled ? 1 : -1;
            }
            for (const std::uint32_t triangle : patch) is_dropped[triangle] = edges_closed > 0;
        }
        drop(is_dropped);
        return true;
    }

    /// The points of the border that lie within an open edge, in order along it.
    [[nodiscard]] std::vector<std::uint32_t> junctions_on(std::uint32_t edge,
                                                          const Border& open) const {
        const Vec3 start = points_[links_.edge_start(edge)];
        const Vec3 end = points_[links_.edge_end(edge)];
        const double span = length(end - start);
        const Vec3 along = (end - start) / span;
        const double reach = std::min(tolerance_, seam_share_of_edge * span);
        const BoundingBox around = grown(box_around(std::array{start, end}), reach);

        std::vector<std::pair<double, std::uint32_t>> found;
        open.tree.for_each_where(
            [&](const BoundingBox& box) {
                return overlap(box, around) && length(tangential(center_of(box) - start, along)) <=
                                                   length(half_size_of(box)) + reach;
            },
            [&](std::uint32_t item) {
                const std::uint32_t point = open.points[item];
                const double way = dot(points_[point] - start, along);
                if (point != links_.edge_apex(edge) && way > reach && way < span - reach) {
                    found.emplace_back(way, point);
                }
            });
        std::sort(found.begin(), found.end());
        std::vector<std::uint32_t> junctions(found.size());
        for (std::size_t at = 0; at < found.size(); ++at) junctions[at] = found[at].second;
        return junctions;
    }

    /// A triangle is cut into a fan at the junctions on one of its edges. Those on another edge
    /// wait for the next pass, and there are three edges.
    bool split_at_junctions() {
        for (int pass = 0; pass < 3; ++pass) {
            const Border open = border();
            MeshTriangles triangles;
            std::uint32_t copied = 0;
            const auto copy_up_to = [&](std::uint32_t end) {
                while (copied < end) triangles.push_back(links_.triangles()[copied++]);
            };
            for (const std::uint32_t edge : open.edges) {
                if (edge / 3 < copied) continue;
                std::vector<std::uint32_t> stops = junctions_on(edge, open);
                if (stops.empty()) continue;
                copy_up_to(edge / 3);
                ++copied;
                stops.push_back(links_.edge_end(edge));
                std::uint32_t from = links_.edge_start(edge);
                for (const std::uint32_t to : stops) {
                    triangles.push_back({std::exchange(from, to), to, links_.edge_apex(edge)});
                }
            }
            if (copied == 0) return pass > 0;
            copy_up_to(links_.triangles().size());
            take(std::move(triangles));
        }
        return true;
    }

    const std::vector<Vec3>& points_;
    MeshLinks links_;
    double tolerance_;
};

}  // namespace

void weld(std::vector<Vec3>& points, MeshTriangles& triangles) {
    renumber(triangles, first_equals(points));
    drop_unused_points(points, triangles);
}

MeshLinks mend(std::vector<Vec3>& points, MeshTriangles triangles) {
    weld(points, triangles);
    MeshLinks links = Mender(points, MeshLinks(points.size(), triangles)).mended();
    if (links.triangles() == triangles) return links;

    // Features as fine as the seams can defeat the mending. Slivers are then the lesser evil.
    // Doubled triangles close any surface, but enclose nothing.
    if (!open_edges(links).empty()) {
        MeshLinks unmended(points.size(), std::move(triangles));
        bool is_manifold = true;
        for (std::uint32_t edge = 0; is_manifold && edge < unmended.edge_count(); ++edge) {
            const std::uint32_t other = unmended.next_on_edge(edge);
            is_manifold = unmended.next_on_edge(other) == edge &&
                          unmended.edge_apex(other) != unmended.edge_apex(edge);
        }
        if (is_manifold) return unmended;
    }
    triangles = links.triangles();
    drop_unused_points(points, triangles);
    return {points.size(), std::move(triangles)};
}

}  // namespace carom
