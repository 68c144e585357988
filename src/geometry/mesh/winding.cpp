#include "carom/geometry/mesh/winding.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "carom/geometry/shapes/triangle.hpp"
#include "carom/math/constants.hpp"
#include "carom/math/portable.hpp"

namespace carom {
namespace {

/// A shell lies within another if its box does, and this many of its triangles, evenly picked.
constexpr std::size_t nesting_samples = 32;

/// A cavity may touch the shell around it, so a sample is taken off its own surface: by this share
/// of the way from a corner to the middle of the triangle, and the square of it inward.
constexpr double sample_inset = 1e-2;

/// A smaller share of the cube about a shell is rounding.
constexpr double least_volume = 1e-14;

/// The outer shell must be larger by this share, or two copies of one would each be a cavity.
constexpr double least_excess_volume = 1e-9;

/// Triangles at an edge whose angles differ by less than this lie in one another, but for rounding.
constexpr double least_page_angle = 1e-9;

/// Along no plane that a part is likely to have.
constexpr Vec3 skew_direction{0.5377, 0.3189, 0.8622};

/// Triangles that are joined by edges and wound alike.
struct Shell {
    std::vector<std::uint32_t> triangles;
    bool is_closed = false;
    BoundingBox box = empty_box;
    double volume = 0;
};

/// A triangle at an edge that many share.
struct Page {
    double angle;  ///< about the edge

    /// Orders pages that lie in one another, as the walls of two solids that touch do. It is as if
    /// each patch were lifted along `skew_direction` by its number, so it holds at all their edges.
    std::int64_t layer;

    std::uint32_t edge;
};

class Winder {
public:
    explicit Winder(const TriangleMesh& mesh)
        : mesh_(mesh),
          is_turned_(mesh.triangles().size()),
          shell_of_(is_turned_.size(), no_shell) {}

    std::vector<bool> wrongly_wound() && {
        for (std::uint32_t seed = 0; seed < shell_of_.size(); ++seed) {
            if (shell_of_[seed] == no_shell) gather_patch(seed);
        }
        note_closed_shells();
        join_open_patches();
        note_closed_shells();
        for (Shell& shell : shells_) orient(shell);
        for (const std::uint32_t cavity : cavities()) turn(shells_[cavity]);
        return std::move(is_turned_);
    }

private:
    static constexpr std::uint32_t no_shell = std::numeric_limits<std::uint32_t>::max();

    /// Whether an edge, as it is now wound, runs from its lower point to its higher.
    [[nodiscard]] bool ascends(std::uint32_t edge) const {
        return (mesh_.edge_start(edge) < mesh_.edge_end(edge)) != is_turned_[edge / 3];
    }

    [[nodiscard]] std::array<Vec3, 3> corners(std::uint32_t triangle) const {
        std::array<Vec3, 3> wound = mesh_.corners(triangle);
        if (is_turned_[triangle]) std::swap(wound[1], wound[2]);
        return wound;
    }

    void turn(const Shell& shell) {
        for (const std::uint32_t triangle : shell.triangles) is_turned_[triangle].flip();
    }

    /// Spreads over the edges at which just two triangles meet. They must run along it both ways.
    void gather_patch(std::uint32_t seed) {
        shell_of_[seed] = shells_.size();
        Shell& shell = shells_.emplace_back(Shell{{seed}});
        for (std::size_t at = 0; at < 3 * shell.triangles.size(); ++at) {
            const std::uint32_t edge = 3 * shell.triangles[at / 3] + at % 3;
            const std::uint32_t other = mesh_.next_on_edge(edge);
            if (mesh_.next_on_edge(other) != edge || shell_of_[other / 3] != no_shell) continue;
            is_turned_[other / 3] = ascends(other) == ascends(edge);
            shell_of_[other / 3] = shell_of_[seed];
            shell.triangles.push_back(other / 3);
        }
    }

    /// A shell is closed if it runs along each edge as often one way as the other.
    void note_closed_shells() {
        for (Shell& shell : shells_) shell.is_closed = !shell.triangles.empty();
        std::vector<int> balance(shells_.size());
        for (std::uint32_t last = 0; last < mesh_.edge_count(); ++last) {
            if (!mesh_.is_last_on_edge(last)) continue;
            for_each_on_edge(last, [&](std::uint32_t edge) {
                balance[shell_of_[edge / 3]] += ascends(edge) ? 1 : -1;
            });
            for_each_on_edge(last, [&](std::uint32_t edge) {
                const std::uint32_t shell = shell_of_[edge / 3];
                if (std::exchange(balance[shell], 0) != 0) shells_[shell].is_closed = false;
            });
        }
    }

    template <class Visit>
    void for_each_on_edge(std::uint32_t last, Visit visit) const {
        std::uint32_t edge = last;
        do {
            visit(edge = mesh_.next_on_edge(edge));
        } while (edge != last);
    }

    /// The edges of open patches on the ring of `last`, in the order of their triangles around it.
    [[nodiscard]] std::vector<Page> pages_at(std::uint32_t last,
                                             const std::vector<std::uint32_t>& patch_of) const {
        const std::vector<Vec3>& points = mesh_.points();
        const auto [low, high] = std::minmax({mesh_.edge_start(last), mesh_.edge_end(last)});
        const Vec3 start = points[low];
        const Vec3 axis = unit(points[high] - start);
        const Vec3 u = perpendicular(axis);
        std::vector<Page> pages;
        for_each_on_edge(last, [&](std::uint32_t edge) {
            if (shells_[shell_of_[edge / 3]].is_closed) return;
            const Vec3 out = points[mesh_.edge_apex(edge)] - start;
            double angle = portable::atan2(dot(out, cross(axis, u)), dot(out, u));
            if (angle < least_page_angle - pi) angle += 2 * pi;
            const std::int64_t patch = patch_of[edge / 3];
            pages.push_back(
                {angle, dot(cross(axis, out), skew_direction) > 0 ? patch : -patch, edge});
        });
        std::ranges::stable_sort(pages, {}, &Page::angle);
        for (std::size_t page = 1; page < pages.size(); ++page) {
            const double before = pages[page - 1].angle;
            if (pages[page].angle - before < least_page_angle) pages[page].angle = before;
        }
        std::ranges::stable_sort(
            pages, {}, [](const Page& page) { return std::pair(page.angle, page.layer); });
        return pages;
    }

    /// Where solids touch, four or more triangles meet at an edge like the pages of a book. Solid
    /// and air take turns between the pages, so these run along the edge each way in turn.
    void join_open_patches() {
        const std::vector<std::uint32_t> patch_of = shell_of_;
        for (std::uint32_t last = 0; last < mesh_.edge_count(); ++last) {
            if (!mesh_.is_last_on_edge(last) || mesh_.triangles_on_edge(last) < 4) continue;
            const auto pages = pages_at(last, patch_of);
            for (std::size_t page = 1; page < pages.size() && pages.size() % 2 == 0; ++page) {
                const std::uint32_t edge = pages[page].edge;
                const std::uint32_t first = pages[0].edge;
                const bool agrees = (ascends(edge) == ascends(first)) == (page % 2 == 0);
                join(shell_of_[first / 3], shell_of_[edge / 3], agrees);
            }
        }
    }

    void join(std::uint32_t kept, std::uint32_t taken, bool agree) {
        if (kept == taken) return;
        if (shells_[kept].triangles.size() < shells_[taken].triangles.size())
            std::swap(kept, taken);
        if (!agree) turn(shells_[taken]);
        for (const std::uint32_t triangle : std::exchange(shells_[taken].triangles, {})) {
            shell_of_[triangle] = kept;
            shells_[kept].triangles.push_back(triangle);
        }
    }

    /// Finds the box and volume of a closed shell. One that holds nothing, as between the walls of
    /// two solids that touch, is left with a volume of 0.
    void measure(Shell& shell) const {
        const Vec3 origin = mesh_.corners(shell.triangles[0])[0];
        for (const std::uint32_t triangle : shell.triangles) {
            const std::array<Vec3, 3> at = corners(triangle);
            shell.volume += determinant({at[0] - origin, at[1] - origin, at[2] - origin}) / 6;
            shell.box = merged(shell.box, box_around(at));
        }
        const double size = largest_magnitude(shell.box.max - shell.box.min);
        if (std::abs(shell.volume) <= least_volume * size * size * size) shell.volume = 0;
    }

    /// Outward; or with no volume to tell by, the way that most of its triangles were given.
    void orient(Shell& shell) {
        if (shell.is_closed) measure(shell);
        const auto is_turned = [&](std::uint32_t triangle) { return is_turned_[triangle]; };
        const bool is_wrong = shell.volume != 0
                                  ? shell.volume < 0
                                  : 2 * std::ranges::count_if(shell.triangles, is_turned) >
                                        std::ssize(shell.triangles);
        if (is_wrong) turn(shell);
        shell.volume = std::abs(shell.volume);
    }

    /// Keeps those of `shells`, which ascend, that enclose `point`.
    void keep_enclosing(std::vector<std::uint32_t>& shells, Vec3 point) const {
        std::vector<int> winding(shells.size());
        mesh_.tree().for_each_in(ray_box(point), [&](std::uint32_t triangle) {
            const auto shell = std::lower_bound(shells.begin(), shells.end(), shell_of_[triangle]);
            if (shell == shells.end() || *shell != shell_of_[triangle]) return;
            winding[shell - shells.begin()] += ray_crossing(corners(triangle), point);
        });
        for (std::size_t at = 0; at < shells.size(); ++at) {
            if (winding[at] == 0) shells[at] = no_shell;
        }
        std::erase(shells, no_shell);
    }

    [[nodiscard]] std::array<Vec3, 4> samples_behind(std::uint32_t triangle) const {
        const std::array<Vec3, 3> at = corners(triangle);
        const Vec3 middle = (at[0] + at[1] + at[2]) / 3;
        const Vec3 inward = -sample_inset * sample_inset * length(middle - at[0]) * unit_normal(at);
        const auto near = [&](Vec3 corner) {
            return corner + sample_inset * (middle - corner) + inward;
        };
        return {near(at[0]), near(at[1]), near(at[2]), middle + inward};
    }

    /// The closed shells that lie wholly within an odd number of others.
    [[nodiscard]] std::vector<std::uint32_t> cavities() const {
        std::vector<std::uint32_t> closed;
        std::vector<BoundingBox> boxes;
        for (std::uint32_t index = 0; index < shells_.size(); ++index) {
            if (shells_[index].volume == 0) continue;
            closed.push_back(index);
            boxes.push_back(shells_[index].box);
        }
        const BoxTree tree(boxes);
        std::vector<std::uint32_t> found;
        for (const std::uint32_t index : closed) {
            const Shell& shell = shells_[index];
            std::vector<std::uint32_t> around;
            tree.for_each_where([&](const BoundingBox& box) { return contains(box, shell.box); },
                                [&](std::uint32_t item) { around.push_back(closed[item]); });
            std::erase_if(around, [&](std::uint32_t other) {
                return shells_[other].volume <= (1 + least_excess_volume) * shell.volume;
            });
            std::sort(around.begin(), around.end());
            const std::size_t stride = shell.triangles.size() / nesting_samples + 1;
            for (std::size_t at = 0; at < shell.triangles.size() && !around.empty(); at += stride) {
                for (const Vec3 point : samples_behind(shell.triangles[at]))
                    keep_enclosing(around, point);
            }
            if (around.size() % 2 == 1) found.push_back(index);
        }
        return found;
    }

    const TriangleMesh& mesh_;
    std::vector<bool> is_turned_;
    std::vector<std::uint32_t> shell_of_;  ///< each triangle
    std::vector<Shell> shells_;
};

}  // namespace

/// Seen along x, the triangle winds about the point once or not at all, which is counted from the
/// edges that pass it on the side of +y. An edge's two triangles work out the same number for it,
/// but for the sign, so no ray slips between them.
int ray_crossing(const std::array<Vec3, 3>& corners, Vec3 point) {
    int winding = 0;
    double depth = 0;  // the x of the hit, times twice the signed area that is seen
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vec3 from = corners[corner] - point;
        const Vec3 to = corners[(corner + 1) % 3] - point;
        const double area = from.y * to.z - from.z * to.y;
        if (from.z <= 0 && to.z > 0 && area > 0) ++winding;
        if (from.z > 0 && to.z <= 0 && area < 0) --winding;
        depth += area * (corners[(corner + 2) % 3].x - point.x);
    }
    return winding * depth > 0 ? winding : 0;
}

std::vector<bool> wrongly_wound(const TriangleMesh& mesh) { return Winder(mesh).wrongly_wound(); }

}  // namespace carom
