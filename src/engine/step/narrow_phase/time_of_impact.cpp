#include "carom/engine/step/narrow_phase/time_of_impact.hpp"

#include "carom/engine/step/narrow_phase/advancement.hpp"
#include "carom/engine/step/narrow_phase/patchwork.hpp"
#include "carom/engine/step/narrow_phase/sweep.hpp"

namespace carom::step {
namespace {

Advancement advancement_of(const PairMotion& motion, double noise) {
    const std::vector<Proxy>& proxies = motion.world.proxies;
    return {motion, proxies[motion.pair.proxy_a], proxies[motion.pair.proxy_b], noise};
}

/// Above `limit` it may be only a lower bound.
double gap_at(const PairMotion& motion, double time, double limit) {
    if (!motion.pair.is_concave)
        return advancement_of(motion, 0).probe(time, motion.pair.normal, limit).gap;
    const PairMotion::Moment moment = motion.at(time);
    return survey(motion.posed(moment), touching_terms(motion, moment, time, limit)).gap;
}

/// When `value(time)`, which is positive at `now`, has fallen to within `tolerance` of zero, if it
/// has by `end`. By false position, halving the weight of an end that stays (the Illinois rule).
template <class Value>
std::optional<double> time_of_zero(const Value& value, double first, double now, double end,
                                   double tolerance) {
    std::array<double, 2> times{now, end};
    std::array<double, 2> values{first, value(end)};
    if (values[1] > 0) return std::nullopt;

    double time = end;
    int last_side = -1;
    for (int round = 0; round < tuning::most_refinements; ++round) {
        time = times[0] + (times[1] - times[0]) * (values[0] / (values[0] - values[1]));
        const double found = value(time);
        if (std::abs(found) <= tolerance) break;
        const int side = found > 0 ? 0 : 1;
        if (side == last_side) values[1 - side] /= 2;
        times[side] = time;
        values[side] = found;
        last_side = side;
    }
    return std::min(time, end);
}

/// The least of `value(point, shapes)` over the contact points with a bit in `points`.
template <class Value>
double least_over(const PairMotion& motion, std::uint32_t points, double time, const Value& value) {
    const PairMotion::Moment moment = motion.at(time);
    const Manifold& manifold = *motion.pair.manifold;
    double least = infinity;
    for (int place = 0; place < manifold.count; ++place) {
        if ((points >> place & 1) != 0)
            least = std::min(least, value(manifold.points[place], motion.posed(moment)));
    }
    return least;
}

/// When the first of a lasting contact's watched points lands.
std::optional<double> landing_from(const PairMotion& motion, double now) {
    const Pair& pair = motion.pair;
    if (pair.manifold->watched == 0) return std::nullopt;
    const auto least_gap_at = [&](double time) {
        return least_over(motion, pair.manifold->watched, time,
                          [&](const ContactPoint& point, const PosedPair& shapes) {
                              return world_point(point, shapes, pair.normal).gap;
                          });
    };
    const double first = least_gap_at(now);
    if (first <= 0) return now;
    return time_of_zero(least_gap_at, first, now, motion.end,
                        motion.world.gap_within(pair, tuning::arrival_gap));
}

/// When a point that bears on the inside of an arc runs off its end.
std::optional<double> departure_from(const PairMotion& motion, double now) {
    if (motion.world.proxies[motion.pair.proxy_b].type != ShapeType::arc) return std::nullopt;
    const PairMotion::Moment moment = motion.at(now);
    const std::uint32_t points = points_within_arc(*motion.pair.manifold, motion.posed(moment)) &
                                 ~motion.pair.manifold->watched;
    if (points == 0) return std::nullopt;
    const auto way_at = [&](double time) {
        return least_over(motion, points, time, way_along_arc);
    };
    return time_of_zero(way_at, way_at(now), now, motion.end, tuning::end_of_arc / 2);
}

/// A corner that is not among the contact points can come round and dig in.
std::optional<double> sinking_from(const PairMotion& motion, double now) {
    const Pair& pair = motion.pair;
    const double depth = tuning::unseen_sinking * pair.size;
    const bool is_hollow = motion.world.proxies[pair.proxy_b].is_hollow();
    const double speed = motion.a.turn_speed + motion.turn_speed_of_b +
                         (is_hollow ? length(motion.velocity_at(now)) : 0);
    const double level = std::min(pair.gap, 0.0) - depth;
    if (speed * (motion.end - now) <= depth || gap_at(motion, motion.end, 0) >= level)
        return std::nullopt;
    double before = now;
    double after = motion.end;
    for (int round = 0; round < tuning::most_refinements && speed * (after - before) > depth / 2;
         ++round) {
        const double time = (before + after) / 2;
        (gap_at(motion, time, 0) < level ? after : before) = time;
    }
    return after;
}

/// The same for a concave pair, where that is the rule: few of a mesh's corners can be watched. The
/// spot that has been sinking for longest at the end is traced back to where it landed.
std::optional<double> unwatched_landing_from(PairMotion motion, double now) {
    const Pair& pair = motion.pair;
    const double noisy = tuning::noisy_gap * pair.size;
    const double level = std::min(pair.gap, 0.0);
    const bool is_hollow = motion.world.proxies[pair.proxy_b].is_hollow();
    if (!is_hollow && (motion.a.turn_speed + motion.turn_speed_of_b) * (motion.end - now) <= noisy)
        return std::nullopt;

    const PairMotion::Moment start = motion.at(now);
    const double least_closing = tuning::path_noise * motion.speeds_at(now);
    std::optional<double> landing;
    for (int round = 0; round < tuning::most_tracings; ++round) {
        const PairMotion::Moment last = motion.at(motion.end);
        const SurveyTerms terms = touching_terms(motion, last, motion.end, 0);
        const Survey found = survey(motion.posed(last), terms);
        const auto gap_of = [&](const Spot& spot, const PairMotion::Moment& moment) {
            return world_point(spot.fixed_to(motion.posed(last)), motion.posed(moment), spot.normal,
                               spot.rounding_a, spot.rounding_b)
                .gap;
        };
        const double sunk = level - (landing ? tuning::level_gaps * pair.size : noisy);
        Spot first;
        double longest = 0;
        for (const Spot& spot : found.spots) {
            const double closing = dot(terms.slip.at(spot.point), spot.normal);
            if (spot.gap >= sunk || closing <= least_closing || -spot.gap <= longest * closing ||
                gap_of(spot, start) <= noisy)
                continue;
            longest = -spot.gap / closing;
            first = spot;
        }
        if (longest == 0) {
            const bool is_deep = found.gap < level - tuning::unseen_sinking * pair.size;
            const std::optional<double> sinking =
                is_deep ? sinking_from(motion, now) : std::nullopt;
            return sinking ? sinking : landing;
        }
        landing = time_of_zero([&](double time) { return gap_of(first, motion.at(time)); },
                               gap_of(first, start), now, motion.end,
                               motion.world.gap_within(pair, tuning::arrival_gap));
        motion.end = landing.value_or(motion.end);
    }
    return landing;
}

/// The first thing to happen to a lasting contact. Each that is found shortens the next search.
std::optional<Touchdown> change_of_contact(PairMotion& motion, double now) {
    std::optional<Touchdown> first;
    const auto note = [&](std::optional<double> time) {
        if (!time) return;
        first = {*time, motion.pair.normal};
        motion.end = *time;
    };
    note(landing_from(motion, now));
    if (motion.pair.is_concave) {
        note(departure_from(motion, now));
        if (const std::optional<Touchdown> hit = sweep(motion, now).touchdown) note(hit->time);
    }
    note(motion.pair.is_concave ? unwatched_landing_from(motion, now) : sinking_from(motion, now));
    return first;
}

/// A heap's contact points serve only as far as they were looked for. A blow can take a body
/// farther, to another part of the same concave shape.
std::optional<Touchdown> hit_out_of_reach(const PairMotion& motion, double now) {
    const Pair& pair = motion.pair;
    const double way =
        pair.gap - pair.least_gap(motion.apart_at(motion.end), motion.turn_travel_at(motion.end));
    if (way <= pair.manifold->patchwork->reach) return std::nullopt;
    return sweep(motion, now).touchdown;
}

}  // namespace

std::optional<Touchdown> time_of_impact(const World& world, Pair& pair, double now, double end) {
    PairMotion motion{world, pair, end};
    motion.end = std::min({end, motion.a.planned_until, motion.b.planned_until});
    motion.turn_speed_of_b += world.tilt_speed(pair, now, motion.end);
    if (pair.is_concave && world.is_in_heap(pair)) return hit_out_of_reach(motion, now);
    if (pair.lasting) return change_of_contact(motion, now);

    const Vec3 apart = motion.apart_at(now);
    const double least = pair.least_gap(apart, motion.turn_travel_at(now));
    const Vec3 between = pair.has_plane_between() ? pair.normal : Vec3{};
    if (least > 0 && now + motion.safe_span(now, between, least) > motion.end) return std::nullopt;

    const auto keep = [&](double gap) {
        pair.gap = gap;
        pair.note_pose(apart, motion.turn_travel_at(now));
        pair.has_points = false;
        if (gap > tuning::parting_gap * pair.size) pair.logged = false;
    };
    if (pair.is_concave) {
        const Sweep found = sweep(motion, now);
        keep(found.first_gap);
        if (pair.manifold && found.first_gap > tuning::parting_gap * pair.size)
            pair.manifold->count = 0;
        return found.touchdown;
    }
    const Advancement advancement =
        advancement_of(motion, speed_noise(world, pair, motion.speeds_at(now)));
    const Advancement::Probe first = advancement.probe(now, pair.normal);
    keep(first.gap);
    pair.normal = first.normal;
    return advancement.advance(first);
}

bool touches_at(const World& world, Pair& pair, double now, double widest) {
    const PairMotion motion{world, pair, now};
    return pair.least_gap(motion.apart_at(now), motion.turn_travel_at(now)) <= 2 * widest &&
           gap_at(motion, now, widest) <= widest;
}

}  // namespace carom::step
