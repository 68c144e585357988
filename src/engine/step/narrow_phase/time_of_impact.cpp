#include "carom/engine/step/narrow_phase/time_of_impact.hpp"

namespace carom::step {
namespace {

/// A body at one instant of its path.
struct Placement {
    Vec3 position;
    Vec3 spin;
    Mat3 rotation;

    Placement(const Body& body, double time) : rotation(body.rotation) {
        const Path& path = body.path;
        if (!body.is_driven() && (body.properties->turn_radius == 0 || !body.is_awake())) {
            position = path.position_at(time);
            return;
        }
        const State state = path.state_at(time, *body.properties);
        position = state.position;
        spin = state.spin;
        if (time != path.start) rotation = to_matrix(state.orientation);
    }
};

class Advancement {
public:
    Advancement(const World& world, Pair& pair, double end)
        : world_(world),
          pair_(pair),
          a_(world.bodies[pair.a]),
          b_(world.bodies[pair.b]),
          end_(end),
          turn_speed_of_b_(b_.turn_speed) {}

    std::optional<Touchdown> from(double now) {
        end_ = std::min({end_, a_.planned_until, b_.planned_until});
        turn_speed_of_b_ += world_.tilt_speed(pair_, now, end_);
        if (pair_.lasting) {
            const std::optional<Touchdown> landing = landing_from(now);
            if (landing) end_ = landing->time;
            const std::optional<Touchdown> sinking = sinking_from(now);
            return sinking ? sinking : landing;
        }
        const Vec3 apart = b_.path.position_at(now) - a_.path.position_at(now);
        const double least =
            pair_.least_gap(apart, a_.turn_travel_at(now) + b_.turn_travel_at(now));
        if (least > 0 && now + safe_span(now, pair_.normal, least) > end_) return std::nullopt;

        arrival_ = world_.gap_within(pair_, tuning::arrival_gap);
        noise_ = speed_noise(world_, pair_,
                             length(a_.path.velocity_at(now)) + length(b_.path.velocity_at(now)) +
                                 a_.turn_speed + turn_speed_of_b_);
        const Probe first = probe(now, pair_.normal);
        pair_.gap = first.gap;
        pair_.normal = first.normal;
        pair_.note_pose(apart, a_.turn_travel_at(now) + b_.turn_travel_at(now));
        pair_.has_points = false;
        if (first.gap > tuning::parting_gap * pair_.size) pair_.logged = false;
        return advance(first);
    }

    [[nodiscard]] bool touches(double widest) const {
        const Vec3 apart = b_.path.position_at(end_) - a_.path.position_at(end_);
        if (pair_.least_gap(apart, a_.turn_travel_at(end_) + b_.turn_travel_at(end_)) > 2 * widest)
            return false;
        return probe(end_, pair_.normal, widest).gap <= widest;
    }

private:
    struct Probe {
        double time;
        double gap;
        double closing;  ///< the speed at which the nearest points approach
        Vec3 normal;
    };

    [[nodiscard]] PosedPair posed(const Placement& a, const Placement& b) const {
        return {world_.proxies[pair_.proxy_a], a.rotation, world_.proxies[pair_.proxy_b],
                b.rotation, b.position - a.position + pair_.shift};
    }

    /// Of b, as a sees it.
    [[nodiscard]] Vec3 velocity_at(double time) const {
        return b_.path.velocity_at(time) - a_.path.velocity_at(time);
    }

    [[nodiscard]] Vec3 acceleration_at(double time) const {
        return b_.path.acceleration_at(time) - a_.path.acceleration_at(time);
    }

    [[nodiscard]] Vec3 steady_acceleration_at(double time) const {
        return b_.path.steady_acceleration_at(time) - a_.path.steady_acceleration_at(time);
    }

    /// A bound on the size of the acceleration from then on.
    [[nodiscard]] double peak_acceleration(double time) const {
        return length(steady_acceleration_at(time)) + b_.path.unsteady_acceleration();
    }

    /// The longest time in which no swing or turn of a driven b can come and go unseen.
    [[nodiscard]] double longest_span() const {
        const bool swings = b_.is_driven() && b_.path.driven->sweeps() && b_.path.driven->pace > 0;
        return swings ? tuning::longest_phase / b_.path.driven->pace : infinity;
    }

    /// A bound on the speed of one surface past the other.
    [[nodiscard]] double surface_speed_at(double time) const {
        return length(velocity_at(time)) + a_.turn_speed + turn_speed_of_b_;
    }

    /// How long a gap of `room` along a fixed normal is sure to last.
    [[nodiscard]] double safe_span(double time, Vec3 normal, double room) const {
        const auto narrowing = [&](Vec3 move) {
            return pair_.is_circle ? length(move) : -dot(normal, move);
        };
        // Under drag an acceleration fades, so one that opens the gap cannot be counted on.
        const double pressing = narrowing(steady_acceleration_at(time));
        return time_to_cover(room, narrowing(velocity_at(time)) + a_.turn_speed + turn_speed_of_b_,
                             (world_.scene->drag > 0 ? std::max(pressing, 0.0) : pressing) +
                                 b_.path.unsteady_acceleration());
    }

    /// The time to the next probe if the nearest points keep their pace.
    [[nodiscard]] double bold_span(const Probe& at, double room) const {
        const Vec3 acceleration = acceleration_at(at.time);
        const double speed = surface_speed_at(at.time);
        return std::min(
            {time_to_cover(room, at.closing, -dot(at.normal, acceleration)),
             time_to_cover(tuning::boldest_step * pair_.size, speed, length(acceleration)),
             longest_span()});
    }

    [[nodiscard]] Probe probe(double time, Vec3 guess, double limit = 0) const {
        const Placement a(a_, time);
        const Placement b(b_, time);
        const PosedPair shapes = posed(a, b);
        const Vec3 velocity = velocity_at(time);
        const double left = std::max(0.0, end_ - time);
        const double reach = left * (length(velocity) + a_.turn_speed + turn_speed_of_b_ +
                                     left / 2 * peak_acceleration(time));
        const Gap gap = gap_between(shapes, guess, reach + limit + pair_.slop(), Care::exact);
        const Vec3 slip =
            cross(a.spin, gap.point) - cross(b.spin, gap.point - shapes.offset) - velocity;
        return {time, gap.width, dot(gap.normal, slip), gap.normal};
    }

    /// Surfaces that would touch after `wait` at their present pace may be curving past each other.
    /// If a parabola for the gap dips no deeper than rounding, they miss, and this is the time
    /// until the gap is as wide again. Otherwise it is 0.
    [[nodiscard]] double length_of_graze(const Probe& at, double wait) const {
        const double rounding = world_.gap_within(pair_, 0);
        const double speed = surface_speed_at(at.time);
        if (square(speed * wait) <= rounding * pair_.size) return 0;  // too short a way to curve
        const Probe later = probe(at.time + 2 * wait, at.normal);
        const double slowing = (at.closing - later.closing) / (2 * wait);
        const bool misses = square(at.closing) <= 2 * slowing * (at.gap + rounding);
        return misses ? 2 * at.closing / slowing : 0;
    }

    [[nodiscard]] std::optional<Touchdown> advance(Probe at) const {
        for (int probes = 0; probes < tuning::most_probes; ++probes) {
            // Shapes that overlap already meet when they go deeper.
            double level = std::min(at.gap, 0.0);
            double graze = 0;
            if (at.gap <= arrival_ && (at.closing > noise_ || pair_.is_pocket)) {
                const double wait = at.closing > noise_ ? (at.gap - level) / at.closing : 0;
                if (at.time + wait > end_) return std::nullopt;
                graze = length_of_graze(at, wait);
                if (graze == 0) return Touchdown{at.time + wait, at.normal};
            }
            if (at.gap <= arrival_ && at.closing >= -noise_) level -= arrival_;

            const double safe = safe_span(at.time, at.normal, at.gap - level);
            if (at.time == end_ || !(at.time + safe <= end_)) return std::nullopt;
            const double span = graze > 0 ? graze : std::max(safe, bold_span(at, at.gap - level));
            const Probe next = probe(std::min(at.time + span, end_), at.normal);
            if (next.gap < level - arrival_) return refine(at, next, level);
            at = next;
        }
        return Touchdown{at.time, at.normal};
    }

    /// Finds where the gap falls through `level`, by Newton's rule kept within a bracket.
    [[nodiscard]] Touchdown refine(Probe before, Probe after, double level) const {
        Probe last = after;
        for (int round = 0; round < tuning::most_refinements; ++round) {
            const double width = after.time - before.time;
            double time =
                last.closing > noise_ ? last.time + (last.gap - level) / last.closing : infinity;
            if (std::abs(last.gap - level) <= arrival_ && time < infinity) {
                return {std::clamp(time, before.time, after.time), last.normal};
            }
            // Two faces may have been closing all along, at a corner other than the one measured.
            if (time <= before.time) time = before.time + width / 64;
            if (time >= after.time) time = before.time + width / 2;
            last = probe(time, before.normal);
            const bool is_past = last.gap < level - (last.closing > noise_ ? 0 : arrival_);
            (is_past ? after : before) = last;
        }
        return {after.time, before.normal};
    }

    [[nodiscard]] double least_watched_gap(double time) const {
        const Placement a(a_, time);
        const Placement b(b_, time);
        const PosedPair shapes = posed(a, b);
        double least = infinity;
        for (int place = 0; place < pair_.manifold->count; ++place) {
            if ((pair_.manifold->watched >> place & 1) == 0) continue;
            least = std::min(least,
                             world_point(pair_.manifold->points[place], shapes, pair_.normal).gap);
        }
        return least;
    }

    /// By false position, halving the weight of an end that stays (the Illinois rule).
    [[nodiscard]] std::optional<Touchdown> landing_from(double now) const {
        if (pair_.manifold->watched == 0) return std::nullopt;
        std::array<double, 2> times{now, end_};
        std::array<double, 2> gaps{least_watched_gap(now), 0};
        if (gaps[0] <= 0) return Touchdown{now, pair_.normal};
        gaps[1] = least_watched_gap(end_);
        if (gaps[1] > 0) return std::nullopt;

        const double arrival = world_.gap_within(pair_, tuning::arrival_gap);
        double time = end_;
        int last_side = -1;
        for (int round = 0; round < tuning::most_refinements; ++round) {
            time = times[0] + (times[1] - times[0]) * (gaps[0] / (gaps[0] - gaps[1]));
            const double gap = least_watched_gap(time);
            if (std::abs(gap) <= arrival) break;
            const int side = gap > 0 ? 0 : 1;
            if (side == last_side) gaps[1 - side] /= 2;
            times[side] = time;
            gaps[side] = gap;
            last_side = side;
        }
        return Touchdown{std::min(time, end_), pair_.normal};
    }

    /// A corner that is not among the contact points can come round and dig in.
    [[nodiscard]] std::optional<Touchdown> sinking_from(double now) const {
        const double depth = tuning::unseen_sinking * pair_.size;
        const double speed =
            a_.turn_speed + turn_speed_of_b_ + (pair_.is_circle ? length(velocity_at(now)) : 0);
        const double level = std::min(pair_.gap, 0.0) - depth;
        if (speed * (end_ - now) <= depth || probe(end_, pair_.normal).gap >= level)
            return std::nullopt;
        double before = now;
        double after = end_;
        for (int round = 0;
             round < tuning::most_refinements && speed * (after - before) > depth / 2; ++round) {
            const double time = (before + after) / 2;
            (probe(time, pair_.normal).gap < level ? after : before) = time;
        }
        return Touchdown{after, pair_.normal};
    }

    const World& world_;
    Pair& pair_;
    const Body& a_;
    const Body& b_;
    double end_;
    double turn_speed_of_b_;
    double arrival_ = 0;  ///< the gap that counts as touching
    double noise_ = 0;    ///< the speed that counts as none
};

}  // namespace

std::optional<Touchdown> time_of_impact(const World& world, Pair& pair, double now, double end) {
    return Advancement(world, pair, end).from(now);
}

bool touches_at(const World& world, Pair& pair, double now, double widest) {
    return Advancement(world, pair, now).touches(widest);
}

}  // namespace carom::step
