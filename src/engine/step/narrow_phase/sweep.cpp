#include "carom/engine/step/narrow_phase/sweep.hpp"

#include <tuple>
#include <vector>

#include "carom/engine/step/narrow_phase/advancement.hpp"
#include "carom/engine/step/narrow_phase/lead.hpp"
#include "carom/engine/step/narrow_phase/patchwork.hpp"

namespace carom::step {
namespace {

/// A bound on the acceleration that turning gives a body's surface. That of wobbling is, by Euler's
/// equations, no more than the centripetal one.
double turning_acceleration(const Body& body) {
    const double radius = body.properties->turn_radius;
    if (radius == 0) return 0;
    return (body.properties->wobbles ? 2 : 1) * square(body.turn_speed) / radius +
           radius * length(body.path.angular_acceleration);
}

class Sweeper {
public:
    Sweep run(const PairMotion& motion, double now) {
        const Pair& pair = motion.pair;
        noise_ = speed_noise(motion.world, pair, motion.speeds_at(now));
        Sweep found;
        const std::vector<Proxy>& proxies = motion.world.proxies;
        const bool has_two_trees = proxies[pair.proxy_a].type == proxies[pair.proxy_b].type;
        const double narrowest =
            (has_two_trees ? tuning::sweep_window_of_trees : tuning::sweep_window) * pair.size;
        double width = narrowest;
        double time = now;
        for (int windows = 0; windows < tuning::most_probes; ++windows) {
            const PairMotion::Moment moment = motion.at(time);
            const PosedPair shapes = motion.posed(moment);
            const double reach = std::max(std::min(motion.way_from(time), width) + pair.slop(),
                                          tuning::face_reach * pair.size);
            least_gap_ = near_.find(shapes, reach, tuning::level_gaps * pair.size);
            PairMotion window = motion;
            window.end = std::min(motion.end, time + motion.safe_span(time, {}, least_gap_));
            if (!near_.couples().empty()) {
                list_chances(window, shapes, time, windows == 0);
                found.touchdown = first_touchdown(window);
            }
            if (windows == 0) found.first_gap = least_gap_;
            if (found.touchdown || window.end >= motion.end) return found;
            time = window.end;
            width = near_.couples().size() <= tuning::few_couples ? 2 * width
                                                                  : std::max(narrowest, width / 2);
        }
        found.touchdown = {time, pair.normal};
        return found;
    }

private:
    /// A couple does not touch before `time`, or does just then.
    struct Chance {
        double time;
        std::uint32_t couple;
        double since;  ///< when `normal` parted them
        Vec3 normal;
        bool is_touchdown = false;
        int ghosts = 0;

        bool operator>(const Chance& other) const {
            return std::tie(time, couple) > std::tie(other.time, other.couple);
        }
    };

    void list_chances(const PairMotion& window, const PosedPair& shapes, double time,
                      bool is_first) {
        const Pair& pair = window.pair;
        const bool is_in_contact = pair.lasting || window.world.is_in_heap(pair);
        const double held =
            window.world.is_in_heap(pair) ? tuning::near_gap * pair.size : pair.slop();
        const double noisy = tuning::noisy_gap * pair.size;
        const double arrival = window.world.gap_within(pair, tuning::arrival_gap);
        const double span = window.end - time;
        const double way = window.way_from(time);
        const double bending = window.peak_acceleration(time) + turning_acceleration(window.a) +
                               turning_acceleration(window.b);
        const PairMotion::Moment last = window.at(window.end);
        list_hints(shapes, pair.manifold.get(), pair.normal, hints_);

        chances_.clear();
        for (std::uint32_t place = 0; place < near_.couples().size(); ++place) {
            const Piece& a = near_.a(near_.couples()[place]);
            const Piece& b = near_.b(near_.couples()[place]);
            if (is_in_contact && is_flush(a, b, window)) continue;
            const Gap gap =
                first_gap(a, b, shapes, way, is_in_contact ? held : -noisy, pair.normal);
            least_gap_ = std::min(least_gap_, gap.width);
            if (gap.width > way || (is_in_contact && is_first && gap.width <= held)) continue;

            // Along a fixed normal the gap sags below its chord by at most bending t (span - t)
            // / 2.
            double safe = 0;
            if (gap.width > -noisy && span > 0 && !b.proxy->is_hollow() && !pair.is_tilting) {
                const PosedPair later = window.posed(last);
                const double last_gap =
                    gap_along(moved(a, later, Side::a), moved(b, later, Side::b), gap.normal);
                safe = time_to_cover(std::max(gap.width, arrival),
                                     (gap.width - last_gap) / span + bending * span / 2, -bending);
            }
            if (safe <= span) chances_.push_back({time + safe, place, time, gap.normal});
        }
        std::ranges::make_heap(chances_, std::greater{});
    }

    /// Whether two pieces lie on the two sides of a plane in which the pair is in contact.
    [[nodiscard]] bool is_flush(const Piece& a, const Piece& b, const PairMotion& window) const {
        const Pair& pair = window.pair;
        if (b.proxy->is_hollow()) return false;
        const double flush = window.world.is_in_heap(pair) ? tuning::near_gap * pair.size
                                                           : tuning::flush_slops * pair.slop();
        return std::ranges::any_of(hints_, [&](const Hint& hint) {
            return hint.is_placed && std::abs(gap_along(a, b, hint.normal)) <= flush;
        });
    }

    /// Exact if it is at most `exact_up_to`, and otherwise perhaps only a lower bound.
    [[nodiscard]] Gap first_gap(const Piece& a, const Piece& b, const PosedPair& shapes,
                                double limit, double exact_up_to, Vec3 guess) const {
        if (b.proxy->is_hollow())
            return gap_between(narrowed(shapes, a, b), guess, limit, Care::exact);
        if (b.is_enclosing()) return {gap_along(a, b, -b.face), -b.face, {}};
        Lead lead = first_lead(a, b, hints_, shapes.size(), limit);
        if (lead.is_inside) {
            lead.try_direction(b.face);
            lead.try_direction(-a.face);
        }
        if (!lead.is_measured && lead.gap.width <= exact_up_to)
            measure(lead, shapes, limit, tuning::flush_slops * tuning::contact_slop * shapes.size(),
                    Care::quick);
        return lead.gap;
    }

    std::optional<Touchdown> first_touchdown(const PairMotion& window) {
        const Pair& pair = window.pair;
        while (!chances_.empty()) {
            std::ranges::pop_heap(chances_, std::greater{});
            Chance chance = chances_.back();
            chances_.pop_back();
            if (chance.is_touchdown) {
                if (pair.lasting || window.world.is_in_heap(pair) || is_closing(window, chance))
                    return Touchdown{chance.time, chance.normal};
                const double skip = tuning::ghost_skip * pair.size * ++chance.ghosts;
                chance.since = chance.time + window.safe_span(chance.time, {}, skip);
                if (chance.since >= window.end) continue;
            }
            const NearPieces::Couple couple = near_.couples()[chance.couple];
            const Advancement advancement(window, proxy_of(near_.a(couple), Side::a),
                                          proxy_of(near_.b(couple), Side::b), noise_);
            const std::optional<Touchdown> touch =
                advancement.advance(advancement.probe(chance.since, chance.normal));
            if (!touch) continue;
            chances_.push_back(
                {touch->time, chance.couple, chance.since, touch->normal, true, chance.ghosts});
            std::ranges::push_heap(chances_, std::greater{});
        }
        return std::nullopt;
    }

    /// Whether a Meeting would find the pair closing. If not, the chance is given their normal.
    bool is_closing(const PairMotion& window, Chance& chance) {
        const PairMotion::Moment moment = window.at(chance.time);
        const PosedPair shapes = window.posed(moment);
        SurveyTerms terms =
            touching_terms(window, moment, chance.time, window.world.touching_gap(window.pair));
        terms.guess = chance.normal;
        const Survey found = survey(shapes, terms);
        rebuild_patchwork(trial_, shapes, found.spots, Care::exact);
        const double widest = window.world.gap_within(window.pair, tuning::noisy_gap);
        for (const ContactPoint& point : trial_.used()) {
            const WorldPoint at = world_point(point, shapes, {});
            if (at.gap <= widest && dot(terms.slip.at(at.arm_a), at.normal) > noise_ / 2)
                return true;
        }
        chance.normal = found.normal;
        return false;
    }

    double noise_ = 0;      ///< the closing speed that counts as none
    double least_gap_ = 0;  ///< a lower bound, at the start of the window
    NearPieces near_;
    std::vector<Hint> hints_;
    std::vector<Chance> chances_;
    Manifold trial_;
};

}  // namespace

Sweep sweep(const PairMotion& motion, double now) {
    thread_local Sweeper sweeper;
    if (motion.world.proxies[motion.pair.proxy_a].thickness > 0) return sweeper.run(motion, now);

    // What has no thickness stops short by its rounding, so that it is never seen on the far side.
    const double speed = motion.surface_speed_at(now);
    const double early = speed > 0 ? motion.world.gap_within(motion.pair, 0) / speed : 0;
    PairMotion longer = motion;
    longer.end += std::min(early, motion.end - now);
    Sweep found = sweeper.run(longer, now);
    if (found.touchdown)
        found.touchdown->time = std::clamp(found.touchdown->time - early, now, motion.end);
    return found;
}

SurveyTerms touching_terms(const PairMotion& motion, const PairMotion::Moment& moment, double time,
                           double widest) {
    SurveyTerms terms = SurveyTerms::for_touching(motion.pair.size, widest);
    terms.guess = motion.pair.normal;
    terms.last = motion.pair.manifold.get();
    terms.slip = Slip::between({.velocity = motion.a.path.velocity_at(time), .spin = moment.a.spin},
                               {.velocity = motion.b.path.velocity_at(time), .spin = moment.b.spin},
                               moment.offset);
    return terms;
}

}  // namespace carom::step
