#include <array>

#include "carom/model/assembly/clearance.hpp"
#include "carom/model/assembly/layouts.hpp"
#include "carom/model/contact.hpp"

namespace carom::assembly {
namespace {

LatticePattern pattern_of(const LatticeSpec& lattice, int free_axes) {
    return lattice.pattern.value_or(free_axes == 2 ? LatticePattern::square
                                                   : LatticePattern::cubic);
}

/// The sites of one cell, in cell widths from its first.
std::span<const Vec3> cell_sites(LatticePattern pattern) {
    static constexpr std::array<Vec3, 4> sites{
        {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}}};
    const int count = pattern == LatticePattern::fcc ? 4 : pattern == LatticePattern::hex ? 2 : 1;
    return std::span(sites).first(count);
}

Vec3 cell_counts(const LatticeSpec& lattice, int free_axes) {
    Vec3 counts{1, 1, 1};
    for (int axis = 0; axis < free_axes && !lattice.cells.empty(); ++axis) {
        counts[axis] = lattice.cells[std::min<std::size_t>(axis, lattice.cells.size() - 1)];
    }
    return counts;
}

/// Where the sites of a lattice lie.
struct SiteFrame {
    Vec3 counts;
    Vec3 first;  ///< the site with the lowest coordinates
    Vec3 pitch;  ///< the size of a cell
    bool staggered = false;

    /// The distance between nearest neighbours, within the region.
    [[nodiscard]] double spacing(int axes) const {
        double nearest = infinity;
        for (int a = 0; a < axes; ++a) {
            if (counts[a] > 1) nearest = std::min(nearest, pitch[a]);
            for (int b = 0; b < a && staggered; ++b) {
                nearest = std::min(nearest, std::sqrt(square(pitch[a]) + square(pitch[b])) / 2);
            }
        }
        return nearest;
    }
};

/// Centres the sites in the region, drawing them in where the outermost would cross its edge.
/// Absent if a body is wider than the region.
std::optional<SiteFrame> fit_sites(const Draft& draft, const LatticeSpec& lattice,
                                   const Box& region, const Box& extent) {
    const int axes = draft.scene.free_axes();
    SiteFrame frame{.counts = cell_counts(lattice, axes),
                    .staggered = cell_sites(pattern_of(lattice, axes)).size() > 1};
    for (int axis = 0; axis < axes; ++axis) {
        const double size = region.max[axis] - region.min[axis];
        const double spanned = frame.counts[axis] - (frame.staggered ? 0.5 : 1);  // in cells
        const double reach = std::max(extent.max[axis], -extent.min[axis]);
        double& pitch = frame.pitch[axis] = size / frame.counts[axis];
        if (size != draft.scene.space.period[axis]) {
            if (size < 2 * reach * (1 - typed_overlap)) return std::nullopt;
            if (spanned > 0) pitch = std::clamp((size - 2 * reach) / spanned, 0.0, pitch);
        }
        frame.first[axis] = region.min[axis] + (size - spanned * pitch) / 2;
    }
    return frame;
}

void add_sites(const LayoutJob& job, const SiteFrame& frame, std::span<const Vec3> sites,
               const Body& body) {
    const auto columns = static_cast<std::uint64_t>(frame.counts.x);
    const auto rows = static_cast<std::uint64_t>(frame.counts.y);
    const auto layers = static_cast<std::uint64_t>(frame.counts.z);
    for (std::uint64_t layer = 0; layer < layers; ++layer) {
        for (std::uint64_t row = 0; row < rows; ++row) {
            for (std::uint64_t column = 0; column < columns; ++column) {
                const Vec3 cell{1.0 * column, 1.0 * row, 1.0 * layer};
                for (const Vec3 site : sites) {
                    job.add(body, frame.first + product_by_axis(cell + site, frame.pitch));
                }
            }
        }
    }
}

/// Whether a lattice is clear of its own periodic images.
bool within_one_period(const Space& space, const Box& region) {
    for (int axis = 0; axis < 3; ++axis) {
        const double period = space.period[axis];
        if (period > 0 && region.max[axis] - region.min[axis] > period) return false;
    }
    return true;
}

}  // namespace

double size_of(const LatticeSpec& lattice, int free_axes) {
    const Vec3 counts = cell_counts(lattice, free_axes);
    return counts.x * counts.y * counts.z * cell_sites(pattern_of(lattice, free_axes)).size();
}

bool check_layout(const LayoutJob& job, const LatticeSpec& lattice) {
    Checker& check = job.draft.check;
    const std::size_t problems_before = check.problem_count();
    const std::size_t axes = job.draft.scene.free_axes();

    const LatticePattern pattern = pattern_of(lattice, axes);
    const bool flat = pattern == LatticePattern::square || pattern == LatticePattern::hex;
    if (flat != (axes == 2)) {
        check.fail(job.path / "pattern", flat ? "in 3D the pattern must be cubic or fcc"
                                              : "in 2D, and on a table, it must be square or hex");
    }
    if (lattice.cells.empty()) {
        check.fail(job.path / "cells", "is required");
    } else if (lattice.cells.size() != 1 && lattice.cells.size() != axes) {
        check.fail(job.path / "cells",
                   "needs one count, or one for each of the " + std::to_string(axes) + " axes");
    } else {
        job.check_count(*std::min_element(lattice.cells.begin(), lattice.cells.end()), "cells");
    }
    check.if_given(lattice.temperature, Range::not_negative, job.path / "temperature");
    return region_of(job, lattice.region) && check.problem_count() == problems_before;
}

void add_layout(const LayoutJob& job, const LatticeSpec& lattice, const Body& body) {
    Draft& draft = job.draft;
    const int axes = draft.scene.free_axes();
    const BodyKind& kind = draft.scene.kinds[body.kind];
    const Box region = *region_of(job, lattice.region);
    const auto frame = fit_sites(draft, lattice, region, extent_of(kind, body.orientation));

    const double spacing = frame ? frame->spacing(axes) : 0;
    const double packing = size_of(lattice, axes) * volume_of(kind, axes) / volume_of(region, axes);
    const bool apart = spacing >= (2 - typed_overlap) * kind.radius;
    const bool refuse_overlaps = draft.scene.settings.overlaps == OverlapPolicy::error;
    if (!frame || packing > 1 + typed_overlap || (!apart && kind.is_ball() && refuse_overlaps)) {
        draft.check.fail(job.path, "the bodies overlap: at a packing of " + rounded_text(packing) +
                                       ", neighbours are " + rounded_text(spacing) +
                                       " apart and have a radius of " + rounded_text(kind.radius) +
                                       "; use fewer cells, smaller bodies or a larger region");
        return;
    }

    job.made().apart = apart && within_one_period(draft.scene.space, region);
    add_sites(job, *frame, cell_sites(pattern_of(lattice, axes)), body);
    if (lattice.temperature) draw_maxwell_velocities(job, *lattice.temperature);
}

}  // namespace carom::assembly
