#include "carom/geometry/queries/cylinder_segment.hpp"

namespace carom {

namespace {

/// The outward normal, of any length, at the point of the ellipse's upper half that is locally
/// nearest to (x, y), for semi-axes a >= b > 0, x >= 0 and y != 0. Zero if there is none.
///
/// With D = a^2 - b^2, the Lagrange condition is that the normal lies along (x / (s + D), y / s),
/// where u = a x / (s + D) and v = b y / s have u^2 + v^2 = 1, and s has the sign of y. Since
/// 1 / |(u, v)| is concave and nearly linear in s, Newton's method closes in on it from one side in
/// a few steps (Moré and Sorensen 1983).
Vec3 ellipse_normal(double a, double b, double x, double y) {
    constexpr int most_steps = 60;      // the worst start is near a cusp of the evolute
    constexpr double last_step = 1e-8;  // the error after it is about its square
    const double spread = (a - b) * (a + b);
    double s = y > 0 ? std::max(b * y, a * x - spread) : b * y;
    for (int step = 0; step < most_steps && s + spread > 0; ++step) {
        const double over_shifted = 1 / (s + spread);
        const double over_s = 1 / s;
        const double u_squared = square(a * x * over_shifted);
        const double v_squared = square(b * y * over_s);
        const double fall = u_squared * over_shifted + v_squared * over_s;
        if (fall * y <= 0) break;  // past the summit without a root
        const double squared = u_squared + v_squared;
        const double change = (std::sqrt(squared) - 1) * squared / fall;
        s += change;
        if (std::abs(change) <= last_step * std::abs(s)) return {x / (s + spread), y / s, 0};
    }
    return {};
}

/// A cylinder on the z axis, and the segment `middle` + t `half` for t in [-1, 1].
class CylinderAndSegment {
public:
    CylinderAndSegment(cores::Spindle::End top, Vec3 middle, Vec3 half, double noise)
        : radius_(top.radius), top_(top.z), middle_(middle), half_(half), noise_(noise) {}

    /// The signed distance is the widest gap along any normal, and the widest is at an end of the
    /// segment or perpendicular to it.
    [[nodiscard]] std::optional<CoreSeparation> solve() const {
        const std::array ends{middle_ - half_, middle_ + half_};
        const std::array offsets{offset_of(ends[0]), offset_of(ends[1])};
        const bool first = dot(offsets[0], half_) > 0;
        if (first || dot(offsets[1], half_) < 0 || (half_ == Vec3{} && offsets[0] != Vec3{})) {
            const std::size_t end = first ? 0 : 1;  // it leads away from the cylinder
            return answer({length(offsets[end]), unit(offsets[end]), ends[end]});
        }
        Candidate best{-infinity};
        if (half_ != Vec3{}) {
            const std::optional<Candidate> beside = beside_line();
            if (!beside) return std::nullopt;
            best = *beside;
        }
        if (best.gap <= 0) {
            best = wider(best, at_end({0, 0, std::copysign(1.0, middle_.z)}));
            for (const Vec3& end : ends) {
                if (horizontal(end) == Vec3{}) return std::nullopt;
                best = wider(best, at_end(unit(horizontal(end))));
            }
        }
        return answer(best);
    }

private:
    struct Candidate {
        double gap;
        Vec3 normal{};
        Vec3 on_segment{};
    };

    static Candidate wider(const Candidate& a, const Candidate& b) { return b.gap > a.gap ? b : a; }

    /// From the nearest point of the cylinder.
    [[nodiscard]] Vec3 offset_of(Vec3 point) const {
        const double outside = std::max(0.0, 1 - radius_ / length(horizontal(point)));
        return {outside * point.x, outside * point.y,
                point.z - std::min(std::max(point.z, -top_), top_)};
    }

    [[nodiscard]] double reach(Vec3 normal) const {
        return top_ * std::abs(normal.z) + radius_ * length(horizontal(normal));
    }

    [[nodiscard]] Candidate at_end(Vec3 normal) const {
        const Vec3 end = middle_ - std::copysign(1.0, dot(normal, half_)) * half_;
        return {dot(normal, end) - reach(normal), normal, end};
    }

    /// Seen along the segment, the cylinder is two straight sides joined by halves of an ellipse.
    /// Empty if the segment is along the axis or perpendicular to it, or in line with a rim's
    /// centre.
    [[nodiscard]] std::optional<Candidate> beside_line() const {
        constexpr double least_slant = 1e-6;  // beyond it the ellipse is too flat or too round
        const Vec3 along = unit(half_);
        const double sine = length(horizontal(along));
        if (std::min(sine, std::abs(along.z)) < least_slant) return std::nullopt;

        const auto towards_line = [&](Vec3 v) { return std::copysign(1.0, dot(v, middle_)) * v; };
        const Vec3 right = towards_line((1 / sine) * Vec3{-along.y, along.x, 0});
        const Vec3 up = towards_line(cross(along, right));
        const double x = dot(middle_, right);
        const double y = dot(middle_, up) - top_ * sine;
        if (std::abs(y) < least_slant * radius_) return std::nullopt;

        const auto on_line = [&](double t) { return middle_ + std::clamp(t, -1.0, 1.0) * half_; };
        const Vec3 flat = horizontal(half_);
        const Candidate side{x - radius_, right, on_line(-dot(middle_, flat) / dot(flat, flat))};
        const double semi_minor = radius_ * std::abs(along.z);
        if (y < 0 && (x >= radius_ || y < side.gap)) return side;  // the ellipse cannot be nearer

        const Vec3 in_view = ellipse_normal(radius_, semi_minor, x, y);
        if (in_view == Vec3{}) return y < 0 ? std::optional(side) : std::nullopt;
        const Vec3 normal = unit(in_view.x * right + in_view.y * up);
        const Vec3 rim =
            radius_ * unit(horizontal(normal)) + std::copysign(top_, normal.z) * unit_z;
        return wider(side, {dot(normal, middle_ - rim), normal,
                            on_line(dot(rim - middle_, half_) / length_squared(half_))});
    }

    [[nodiscard]] std::optional<CoreSeparation> answer(const Candidate& best) const {
        const Vec3 across = best.gap * best.normal;
        const Vec3 on_cylinder = best.on_segment - across;
        if (!(largest_magnitude(offset_of(on_cylinder)) <= noise_)) return std::nullopt;
        return CoreSeparation{best.gap, best.normal, {-across, on_cylinder}};
    }

    double radius_;
    double top_;
    Vec3 middle_;
    Vec3 half_;
    double noise_;
};

}  // namespace

std::optional<CoreSeparation> cylinder_and_segment(const Difference& difference) {
    const Convex::Core& a = difference.a();
    const Convex::Core& b = difference.b();
    const Pose& pose = difference.b_in_a();
    if (a.is_cylinder && b.is_segment) {
        return CylinderAndSegment({a.half_size.z, a.half_size.x}, pose.position,
                                  pose.rotation * b.half_size, difference.noise())
            .solve();
    }
    if (!b.is_cylinder || !a.is_segment) return std::nullopt;
    const auto swapped =
        CylinderAndSegment({b.half_size.z, b.half_size.x}, pose.to_local({}),
                           transpose_times(pose.rotation, a.half_size), difference.noise())
            .solve();
    if (!swapped) return std::nullopt;
    const Vec3 normal = -(pose.rotation * swapped->normal);
    return CoreSeparation{swapped->distance,
                          normal,
                          {-swapped->distance * normal, pose.to_world(swapped->witness.on_b())}};
}

}  // namespace carom
