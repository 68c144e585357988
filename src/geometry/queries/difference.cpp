#include "carom/geometry/queries/difference.hpp"

#include "carom/geometry/queries/gjk.hpp"

namespace carom {

[[gnu::noinline]] DifferencePoint Difference::nearest_to(Vec3 target, Vec3 normal) const {
    // From just outside, the search ends on a face, and never in a sliver of a tetrahedron.
    target += 4 * tolerance_ * normal;
    Difference moved = *this;
    moved.b_in_a_.position += target;
    moved.trace_ = nullptr;
    Simplex simplex;
    search_nearest(moved, normal, {}, simplex);
    const DifferencePoint nearest = simplex.nearest();
    return {nearest.at + target, nearest.on_a};
}

[[gnu::noinline]] void Difference::trace(bool expanding,
                                         std::span<const DifferencePoint> simplex) const {
    std::array<Vec3, 4> on_a;
    std::array<Vec3, 4> on_b;
    for (std::size_t corner = 0; corner < simplex.size(); ++corner) {
        on_a[corner] = pose_a_->to_world(simplex[corner].on_a);
        on_b[corner] = pose_a_->to_world(simplex[corner].on_b());
    }
    (*trace_)({expanding, {on_a.data(), simplex.size()}, {on_b.data(), simplex.size()}});
}

}  // namespace carom
