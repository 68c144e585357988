#include "carom/engine/step/narrow_phase/advancement.hpp"

#include "carom/engine/step/narrow_phase/arc.hpp"

namespace carom::step {
namespace {

/// The longest time in which no swing or turn of a driven thing can come and go unseen.
double longest_unseen_span(const Body& body) {
    const bool swings =
        body.is_driven() && body.path.driven->sweeps() && body.path.driven->pace > 0;
    return swings ? tuning::longest_phase / body.path.driven->pace : infinity;
}

}  // namespace

Advancement::Probe Advancement::probe(double time, Vec3 guess, double limit) const {
    const PairMotion::Moment moment = motion_.at(time);
    const Gap gap = gap_between(moment.posed(a_, b_), guess,
                                motion_.way_from(time) + limit + motion_.pair.slop(), Care::exact);
    const Vec3 slip = cross(moment.a.spin, gap.point) -
                      cross(moment.b.spin, gap.point - moment.offset) - motion_.velocity_at(time);
    const bool is_point_by_end = b_.type == ShapeType::arc && a_.radius == 0 &&
                                 way_to_end(b_, moment.b.rotation, -moment.offset) < 0;
    return {time, gap.width, dot(gap.normal, slip), gap.normal, is_point_by_end};
}

/// The time to the next probe if the nearest points keep their pace. An arc curves towards what
/// passes inside it, and has no thickness that would show a step too far.
double Advancement::bold_span(const Probe& at, double room) const {
    if (at.is_blind) return 0;
    const Vec3 acceleration = motion_.acceleration_at(at.time);
    const double speed = motion_.surface_speed_at(at.time);
    double pressing = -dot(at.normal, acceleration);
    if (b_.type == ShapeType::arc && at.gap < b_.radius)
        pressing += square(speed) / (b_.radius - at.gap);
    return std::min(
        {time_to_cover(room, at.closing, pressing),
         time_to_cover(tuning::boldest_step * motion_.pair.size, speed, length(acceleration)),
         longest_unseen_span(motion_.b)});
}

/// Surfaces that would touch after `wait` at their present pace may be curving past each other. If
/// a parabola for the gap dips no deeper than rounding, they miss, and this is the time until the
/// gap is as wide again. Otherwise it is 0.
double Advancement::length_of_graze(const Probe& at, double wait) const {
    const double rounding = motion_.world.gap_within(motion_.pair, 0);
    const double speed = motion_.surface_speed_at(at.time);
    if (square(speed * wait) <= rounding * motion_.pair.size) return 0;  // too short a way to curve
    const Probe later = probe(at.time + 2 * wait, at.normal);
    const double slowing = (at.closing - later.closing) / (2 * wait);
    const bool misses = square(at.closing) <= 2 * slowing * (at.gap + rounding);
    return misses ? 2 * at.closing / slowing : 0;
}

std::optional<Touchdown> Advancement::advance(Probe at) const {
    const double end = motion_.end;
    for (int probes = 0; probes < tuning::most_probes; ++probes) {
        // Shapes that overlap already meet when they go deeper.
        double level = std::min(at.gap, 0.0);
        double graze = 0;
        if (at.gap <= arrival_ && (at.closing > noise_ || motion_.pair.is_pocket)) {
            const double wait = at.closing > noise_ ? (at.gap - level) / at.closing : 0;
            if (at.time + wait > end) return std::nullopt;
            graze = length_of_graze(at, wait);
            if (graze == 0) return Touchdown{at.time + wait, at.normal};
        }
        if (at.gap <= arrival_ && at.closing >= -noise_) level -= arrival_;

        const double safe =
            motion_.safe_span(at.time, b_.is_hollow() ? Vec3{} : at.normal, at.gap - level);
        if (at.time == end || !(at.time + safe <= end)) return std::nullopt;
        const double span = graze > 0 ? graze : std::max(safe, bold_span(at, at.gap - level));
        const Probe next = probe(std::min(at.time + span, end), at.normal);
        if (next.gap < level - arrival_) return refine(at, next, level);
        at = next;
    }
    return Touchdown{at.time, at.normal};
}

/// Finds where the gap falls through `level`, by Newton's rule kept within a bracket.
Touchdown Advancement::refine(Probe before, Probe after, double level) const {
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

}  // namespace carom::step
