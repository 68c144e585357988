#include "carom/render/run/track.hpp"

namespace carom::render {
namespace {

/// As a share of an arc's length. A point has no radius, and so no other tolerance.
constexpr double rounding_slack = 1e-6;

/// The whole periods by which a point lies outside the box.
Vec3 cell_of(Vec3 point, const Space& space) {
    Vec3 cell;
    for (int axis = 0; axis < 3; ++axis) {
        if (space.period[axis] == 0) continue;
        cell[axis] = std::floor((point - space.origin)[axis] / space.period[axis]);
    }
    return cell;
}

/// The first share after `inside` at which the arc is in another cell, or 1.
double next_crossing(const Arc& arc, double inside, const Space& space) {
    // No coordinate changes faster than twice a leg of the control polygon.
    double step = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const double leg = std::max(std::abs((arc.control - arc.from)[axis]),
                                    std::abs((arc.to - arc.control)[axis]));
        if (space.period[axis] > 0 && leg > 0)
            step = std::min(step, space.period[axis] / (8 * leg));
    }
    const Vec3 cell = cell_of(arc.at(inside), space);
    const auto is_inside = [&](double share) { return cell_of(arc.at(share), space) == cell; };
    double outside = inside;
    for (int steps = 1; outside < 1 && is_inside(outside); ++steps) {
        outside = std::min(inside + steps * step, 1.0);
    }
    if (is_inside(outside)) return 1;
    for (int round = 0; round < 40; ++round) {
        const double middle = (inside + outside) / 2;
        (is_inside(middle) ? inside : outside) = middle;
    }
    return outside;
}

}  // namespace

std::vector<Arc> wrap_arcs(const std::vector<Arc>& arcs, const Space& space, std::size_t most) {
    std::vector<Arc> wrapped;
    for (const Arc& arc : arcs) {
        for (double first = 0; first < 1 && wrapped.size() < most;) {
            const double last = next_crossing(arc, first, space);
            Arc piece = arc.part(first, last);
            const Vec3 shift = -product_by_axis(cell_of(piece.from, space), space.period);
            for (Vec3* point : {&piece.from, &piece.control, &piece.to}) *point += shift;
            wrapped.push_back(piece);
            first = last;
        }
    }
    return wrapped;
}

void TrackFitter::extend(const Sample& sample) {
    if (sample.time <= latest_.time) return;
    if (latest_.time > anchor_.time) {
        const double t = sample.time - anchor_.time;
        const Vec3 foreseen = anchor_.position + t * (velocity_ + t * half_acceleration_);
        const double slack = tolerance_ + rounding_slack * length(foreseen - anchor_.position);
        if (length(sample.position - foreseen) > slack) restart(latest_);
    }
    if (latest_.time == anchor_.time) {
        const double t = sample.time - anchor_.time;
        const Vec3 mean_velocity = (sample.position - anchor_.position) / t;
        velocity_ = anchor_.velocity.value_or(mean_velocity);
        half_acceleration_ = (mean_velocity - velocity_) / t;
    }
    latest_ = sample;
}

/// The control point is where the body would be at half time if it kept its first velocity.
void TrackFitter::restart(const Sample& sample) {
    const Vec3 from = anchor_.position;
    const Vec3 to = latest_.position;
    const Vec3 control =
        anchor_.velocity ? from + (latest_.time - anchor_.time) / 2 * velocity_ : (from + to) / 2;
    if (to != from || length(control - from) > tolerance_) {
        arcs_.push_back({anchor_.time, latest_.time, from, control, to});
    }
    anchor_ = sample;
    latest_ = sample;
}

std::vector<Arc> TrackFitter::finish() {
    restart(latest_);
    return std::move(arcs_);
}

}  // namespace carom::render
