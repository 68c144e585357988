#include "carom/geometry/queries/simplex.hpp"

namespace carom {

namespace {

DifferencePoint blend(const DifferencePoint& from, const DifferencePoint& to, double share) {
    return {from.at + share * (to.at - from.at), from.on_a + share * (to.on_a - from.on_a)};
}

/// The point of a segment whose ends have these weights; one below zero is rounding.
DifferencePoint weighted(const DifferencePoint& p, double p_weight, const DifferencePoint& q,
                         double q_weight) {
    return q_weight > 0 ? blend(p, q, q_weight / (std::max(p_weight, 0.0) + q_weight)) : p;
}

}  // namespace

DifferencePoint nearest_on(const DifferencePoint& p, const DifferencePoint& q) {
    const Vec3 edge = q.at - p.at;
    const double ahead = -dot(p.at, edge);
    return ahead > 0 ? blend(p, q, std::min(ahead / length_squared(edge), 1.0)) : p;
}

/// The weights give only the line from p through the foot. In a sliver they are poor, but their
/// error runs along the sliver, where the projection onto that line takes it out.
DifferencePoint nearest_on(const DifferencePoint& p, const DifferencePoint& q,
                           const DifferencePoint& r) {
    // Offsets from p keep their digits however far away the triangle is.
    const DifferencePoint to_q{q.at - p.at, q.on_a - p.on_a};
    const DifferencePoint to_r{r.at - p.at, r.on_a - p.on_a};
    const Vec3 weights = corner_weights(p.at, q.at, r.at, triangle_normal(to_q.at, to_r.at));
    const DifferencePoint line = weighted(to_q, weights.y, to_r, weights.z);
    const double ahead = -dot(p.at, line.at);
    if (ahead <= 0) return p;
    const double share = ahead / length_squared(line.at);
    if (share > 1) return nearest_on(q, r);
    return {p.at + share * line.at, p.on_a + share * line.on_a};
}

DifferencePoint Simplex::nearest() const {
    const auto& [p, q, r, apex] = points_;
    switch (count_) {
        case 1: return p;
        case 2: return nearest_on(p, q);
        case 3: return nearest_on(p, q, r);
        default: break;
    }
    // The origin is within: follow the line from the apex through it to the base.
    const Vec3 weights = max_by_axis(corner_weights(p.at, q.at, r.at, apex.at), {});
    const DifferencePoint on_edge = weighted(p, weights.x, q, weights.y);
    return nearest_on(apex, weighted(on_edge, weights.x + weights.y, r, weights.z));
}

std::size_t Simplex::nearest_edge(Vec3 apex, unsigned candidates) const {
    std::size_t nearest = 0;
    double least = infinity;
    for (std::size_t corner = 0; corner < 3; ++corner) {
        if ((candidates >> corner & 1U) == 0) continue;
        const double away = length_squared(tangential(apex, unit(points_[corner].at - apex)));
        if (away < least) {
            least = away;
            nearest = corner;
        }
    }
    return nearest;
}

}  // namespace carom
