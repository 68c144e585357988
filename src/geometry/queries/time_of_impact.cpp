#include "carom/geometry/time_of_impact.hpp"

#include "carom/geometry/shapes/core.hpp"
#include "carom/math/rotation.hpp"

namespace carom {

namespace {

/// Shapes touch once their gap is below this fraction of the smaller one's size.
constexpr double touch_tolerance = 1e-11;

/// A step turns a shape by about the square root of the relative gap, so this many carry a shape
/// through ten turns at a millionth of its size from the other.
constexpr int most_advances = 100'000;

/// A shape in motion, with what bounds the speed of its core's points.
class Mover {
public:
    Mover(const Convex& shape, const Screw& motion)
        : shape_(shape), motion_(motion), radius_(shape.bounding_radius(motion.pivot)) {
        if (looks_still_while_turning()) motion_.spin = {};
    }

    [[nodiscard]] Pose at(double time) const { return motion_.at(time); }
    [[nodiscard]] Vec3 velocity() const { return motion_.velocity; }
    [[nodiscard]] double radius() const { return radius_; }

    [[nodiscard]] Vec3 pivot_at(double time) const {
        return motion_.start.to_world(motion_.pivot) + time * motion_.velocity;
    }

    /// How far rounding may have moved the shape's points from where they should be at `time`.
    [[nodiscard]] double noise_at(double time) const {
        const double path = length(motion_.start.position) +
                            time * (length(motion_.velocity) + length(motion_.spin) * radius_);
        return epsilon * (256 * radius_ + 4 * path);
    }

    /// How far the shape reaches along the unit vector `normal`.
    [[nodiscard]] double support_distance(const Pose& pose, Vec3 normal) const {
        const Vec3 farthest = shape_.core_support(transpose_times(pose.rotation, normal));
        return dot(normal, pose.to_world(farthest)) + shape_.rounding();
    }

    /// A point at r from the pivot turns along n at (w x r).n = r.(n x w), and its acceleration
    /// along n is at most |w| times the bound on that.
    [[nodiscard]] double most_speed(Vec3 normal) const {
        return length(cross(normal, motion_.spin)) * (radius_ - shape_.rounding());
    }

    [[nodiscard]] double most_acceleration(Vec3 normal) const {
        return length(motion_.spin) * most_speed(normal);
    }

private:
    /// A wheel on its axle. The bounds above cannot see that it fills the same space throughout.
    [[nodiscard]] bool looks_still_while_turning() const {
        const auto* spindle = std::get_if<cores::Spindle>(&shape_.core().form);
        if (spindle == nullptr) return false;
        const Vec3 axis = unit(transpose_times(motion_.start.rotation, motion_.spin));
        const Vec3 x = spindle->mapped(unit_x);
        const Vec3 y = spindle->mapped(unit_y);
        // A quarter turn about the axis must take x to y, and leave the axis and the pivot alone.
        const double error = std::min(length(cross(axis, x) - y), length(cross(axis, x) + y)) +
                             std::abs(dot(axis, x)) + length(cross(axis, spindle->mapped(unit_z)));
        constexpr double slack = 64 * epsilon;
        return error <= slack * length(x) && length(cross(axis, motion_.pivot)) <= slack * radius_;
    }

    const Convex& shape_;
    Screw motion_;
    double radius_;
};

/// The first root in [0, span] of the parabola through (0, first) and (span, last) with second
/// derivative `acceleration`, or `span` if it has none. `first` is positive.
double first_root(double first, double last, double span, double acceleration) {
    const double fall = (first - last) / span + acceleration * span / 2;
    const double discriminant = square(fall) - 2 * acceleration * first;
    if (fall <= 0 || discriminant < 0) return span;
    return std::min(span, 2 * first / (fall + std::sqrt(discriminant)));
}

/// Conservative advancement (Mirtich 1996): the shapes cannot touch while a plane parts them.
class Advancement {
public:
    Advancement(const Mover& a, const Mover& b, double gap) : a_(a), b_(b), gap_(gap) {}

    /// The separation along this axis, less the gap at which the shapes touch.
    [[nodiscard]] double separation(const Pose& pose_a, const Pose& pose_b, Vec3 normal) const {
        return -b_.support_distance(pose_b, -normal) - a_.support_distance(pose_a, normal) - gap_;
    }

    /// A time from `now` within which the shapes cannot touch; beyond `left` if they never do.
    [[nodiscard]] double safe_step(double now, double left, Vec3 normal,
                                   double separation_now) const {
        const double closing = dot(a_.velocity() - b_.velocity(), normal) + a_.most_speed(normal) +
                               b_.most_speed(normal);
        if (closing <= 0) return infinity;
        const double by_speed = separation_now / closing;
        const double acceleration = a_.most_acceleration(normal) + b_.most_acceleration(normal);
        if (acceleration == 0 || by_speed > left) return by_speed;

        // The separation is the least over pairs of points of functions whose second derivative is
        // at most `acceleration`, so it stays above the parabola with that acceleration through any
        // two of its values. This sees that a corner is swinging past or away, which the bound on
        // speed cannot.
        const double span = 2 * std::sqrt(separation_now / acceleration);
        const double separation_later = separation(a_.at(now + span), b_.at(now + span), normal);
        return std::max({by_speed, first_root(separation_now, separation_later, span, acceleration),
                         by_balls(now)});
    }

private:
    /// Until the balls about the pivots touch, no rate of spin matters.
    [[nodiscard]] double by_balls(double now) const {
        const Vec3 offset = b_.pivot_at(now) - a_.pivot_at(now);
        const double apart = length(offset) - a_.radius() - b_.radius() - gap_;
        if (apart <= 0) return 0;
        const double closing = dot(a_.velocity() - b_.velocity(), unit(offset));
        return closing > 0 ? apart / closing : infinity;
    }

    const Mover& a_;
    const Mover& b_;
    double gap_;
};

}  // namespace

Pose Screw::at(double time) const {
    if (spin == Vec3{} || time == 0) return {start.position + time * velocity, start.rotation};
    const Mat3 rotation = to_matrix(rotation_by(time * spin)) * start.rotation;
    return {start.position + time * velocity + (start.rotation * pivot - rotation * pivot),
            rotation};
}

std::optional<FirstTouch> time_of_impact(const Convex& a, const Screw& motion_a, const Convex& b,
                                         const Screw& motion_b, double duration, double gap) {
    // Follow a, so that neither a far origin nor a shared velocity costs digits.
    const auto relative = [&](Screw motion) {
        motion.start.position -= motion_a.start.position;
        motion.velocity -= motion_a.velocity;
        return motion;
    };
    const Mover mover_a(a, relative(motion_a));
    const Mover mover_b(b, relative(motion_b));
    const Advancement advancement(mover_a, mover_b, gap);
    const double touching = touch_tolerance * std::min(mover_a.radius(), mover_b.radius());

    QueryOptions options{.tolerance = touch_tolerance / 4};
    double time = 0;
    int advances = 0;
    for (; advances < most_advances; ++advances) {
        const Pose pose_a = mover_a.at(time);
        const Pose pose_b = mover_b.at(time);
        const Separation apart = distance(a, pose_a, b, pose_b, options);
        if (apart.distance <= gap) break;
        options.guess = apart.normal;
        const double room = advancement.separation(pose_a, pose_b, apart.normal);
        if (room <= touching + mover_a.noise_at(time) + mover_b.noise_at(time)) break;
        const double next = time + advancement.safe_step(time, duration - time, apart.normal, room);
        if (next == time) break;
        if (next > duration && time == duration) return std::nullopt;
        time = std::min(next, duration);  // a touch at the very end counts
    }
    return FirstTouch{time, signed_distance(a, motion_a.at(time), b, motion_b.at(time), options),
                      advances < most_advances};
}

}  // namespace carom
