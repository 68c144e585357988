#include "carom/engine/step/narrow_phase/arc.hpp"

#include <utility>

#include "carom/engine/step/narrow_phase/manifold.hpp"
#include "carom/engine/step/tuning.hpp"
#include "carom/engine/step/world/concave.hpp"

namespace carom::step {
namespace {

/// Replaces `points` with some of a's core, among them all that are locally farthest from an
/// upright axis. It climbs as `outermost_points` does, and takes all of a side that lies level.
void find_farthest_from_axis(const PosedPair& shapes, Vec3 axis, std::vector<Vec3>& points) {
    const Convex& convex = *shapes.a.convex;
    const Pose pose = shapes.pose_a();
    points.clear();
    if (const Polytope* polytope = convex.polytope()) {
        for (const Vec3 vertex : polytope->vertices) points.push_back(pose.to_world(vertex));
        return;
    }
    constexpr int most_climbs = 200;
    constexpr double settled = 1e-12;  // of the distance
    const auto outward = [&](Vec3 point) {
        return transpose_times(pose.rotation, horizontal(point) - axis);
    };
    const double depth = convex.dimensions() == 3 ? 1 : 0;
    for (int corner = 0; corner < 1 << convex.dimensions(); ++corner) {
        Vec3 point = pose.to_world(convex.core_support(
            {corner & 1 ? 1.0 : -1.0, corner & 2 ? 1.0 : -1.0, corner & 4 ? depth : -depth}));
        for (int climb = 0; climb < most_climbs; ++climb) {
            const Vec3 before =
                std::exchange(point, pose.to_world(convex.core_support(outward(point))));
            if (length(point - before) <= settled * length(outward(point))) break;
        }
        points.push_back(point);
        if (outward(point) == Vec3{}) continue;
        const Feature side = convex.feature(outward(point));
        if (side.count == 2)
            points.insert(points.end(),
                          {pose.to_world(side.points[0]), pose.to_world(side.points[1])});
    }
}

/// Where the segment between two points, one on each side of a circle about the origin, crosses it.
Vec3 crossing_of(Vec3 inner, Vec3 outer, double radius) {
    const Vec3 along = unit(outer - inner);
    const double ahead = dot(inner, along);
    const double squared = square(ahead) + square(radius) - length_squared(inner);
    return inner + (std::sqrt(std::max(squared, 0.0)) - ahead) * along;
}

/// The points of a against the two sides of the curve.
class CurveGaps {
public:
    CurveGaps(const PosedPair& shapes, double limit, double overrun, std::vector<Gap>& gaps)
        : shapes_(shapes),
          axis_(shapes.center_b()),
          limit_(limit),
          overrun_(overrun),
          gaps_(gaps) {}

    void add_for_ball() {
        const double distance = length(axis_);
        const Vec3 outward = distance > 0 ? -axis_ / distance : unit_x;
        const double side = distance <= radius_ ? 1 : -1;
        add({}, side * outward, side * (radius_ - distance) - rounding_, outward);
    }

    /// A core that lies across the circle is either reaching round an end, or has sunk into the arc
    /// from the side on which it is the less deep.
    void add_for_solid(Vec3 guess, Care care) {
        thread_local std::vector<Vec3> points;
        find_farthest_from_axis(shapes_, axis_, points);
        const auto distance_of = [&](Vec3 point) { return length(horizontal(point) - axis_); };
        const double farthest = distance_of(*std::ranges::max_element(points, {}, distance_of));
        const double doubt = tuning::touching_slops * tuning::contact_slop * shapes_.size();
        const double last_side = dot(guess, unit(horizontal(points[0]) - axis_)) > 0 ? 1 : -1;
        const bool is_thin = shapes_.a.thickness <= 2 * doubt;
        if (farthest <= radius_ + (is_thin ? last_side * doubt : 0)) {
            for (const Vec3 point : points) add_inside(point);
            return;
        }
        const PosedPair outside{shapes_.a, shapes_.rotation_a, shapes_.b.concave->parts[0],
                                shapes_.rotation_b, shapes_.offset};
        const Gap gap =
            gap_between(outside, unit(axis_ - shapes_.pose_a().position), infinity, care);
        const double depth = -(gap.width + rounding_);
        if (depth <= (is_thin && last_side < 0 ? doubt : 0)) return add_outside(outside, gap);

        const Vec3 nearest = horizontal(gap.point - rounding_ * gap.normal) - axis_;
        const auto has_crossed = [&](Vec3 point) {
            return distance_of(point) > radius_ &&
                   holds(crossing_of(nearest, horizontal(point) - axis_, radius_));
        };
        if (depth < farthest - radius_ && std::ranges::any_of(points, has_crossed))
            return add_outside(outside, gap);
        for (const Vec3 point : points) {
            if (distance_of(point) <= radius_ || has_crossed(point)) add_inside(point);
        }
    }

private:
    [[nodiscard]] bool holds(Vec3 outward) const {
        return way_to_end(shapes_.b, shapes_.rotation_b, outward) >= -overrun_;
    }

    void add(Vec3 core, Vec3 normal, double width, Vec3 outward) {
        if (width <= limit_ && holds(outward))
            gaps_.push_back({width, normal, core + rounding_ * normal});
    }

    void add_inside(Vec3 core) {
        const Vec3 out = horizontal(core) - axis_;
        if (out != Vec3{}) add(core, unit(out), radius_ - length(out) - rounding_, out);
    }

    void add_outside(const PosedPair& outside, const Gap& gap) {
        const Vec3 normal = unit(horizontal(gap.normal));
        for (const Candidate& candidate : candidates_of(outside, gap))
            add(candidate.point, normal, candidate.gap, -normal);
    }

    const PosedPair& shapes_;
    Vec3 axis_;
    double radius_ = shapes_.b.radius;
    double rounding_ = shapes_.a.rounding;
    double limit_;
    double overrun_;
    std::vector<Gap>& gaps_;
};

}  // namespace

Vec3 way_to_arc(const Proxy& arc, const Mat3& rotation, Vec3 offset) {
    const Vec3 point = transpose_times(rotation, -horizontal(offset));
    return rotation * (arc.concave->arc->nearest_to(point) - point);
}

double way_to_end(const Proxy& arc, const Mat3& rotation, Vec3 direction) {
    const colliders::Arc& curve = *arc.concave->arc;
    if (curve.is_whole()) return infinity;
    const Vec3 local = unit(transpose_times(rotation, horizontal(direction)));
    const double chord = std::sqrt(std::min(length_squared(local - curve.end_directions[0]),
                                            length_squared(local - curve.end_directions[1])));
    return curve.holds(local) ? chord : -chord;
}

void find_gaps_to_curve(const PosedPair& shapes, Vec3 guess, double limit, Care care,
                        double overrun, std::vector<Gap>& gaps) {
    gaps.clear();
    CurveGaps curve(shapes, limit, overrun, gaps);
    shapes.a.convex ? curve.add_for_solid(guess, care) : curve.add_for_ball();
}

Gap gap_to_arc(const PosedPair& shapes, Vec3 guess, double limit, Care care) {
    thread_local std::vector<Gap> gaps;
    find_gaps_to_curve(shapes, guess, infinity, care, 0, gaps);
    for (const Proxy& end : std::span(shapes.b.concave->parts).subspan(1)) {
        const PosedPair with_end{shapes.a, shapes.rotation_a, end, shapes.rotation_b,
                                 shapes.offset};
        gaps.push_back(gap_between(with_end, guess, limit, care));
    }
    return gaps.empty() ? Gap{0, guess, {}} : *std::ranges::min_element(gaps, {}, &Gap::width);
}

}  // namespace carom::step
