#include "carom/engine/step/survey.hpp"

#include "carom/engine/step/corners.hpp"
#include "carom/engine/step/lasting.hpp"
#include "carom/engine/step/overlap_repair.hpp"

namespace carom::step {
namespace {

/// A contact may turn a body aside by this share of its move.
constexpr double deflection = 0.25;

/// In a pile, contact points are kept until the shapes have moved this share of their size.
constexpr double reused_move = 0.012;

/// Marks a body as awake even if it does not move.
constexpr double least_slack = std::numeric_limits<double>::min();

}  // namespace

template <class Look>
void Survey::glance(const Look& look) {
    glances_.resize(world_.bodies.size());
    pool_.for_each(glances_.size(), bodies_per_task, [&](std::size_t index, int /*thread*/) {
        Body& body = world_.bodies[index];
        glances_[index] = {body.path.from.position, {}, body.swing, 0};
        if (is_awake(body.role)) look(body, glances_[index]);
    });
}

void Survey::glance_at_paths(double span) {
    glance([&](Body& body, Glance& seen) {
        body.swing_rate = body.kind->swing_radius * body.path.fastest_turn(span, *body.kind);
        seen.move = span * body.path.heading_at(0);
        seen.slack =
            span * (body.swing_rate + span / 2 * length(body.path.bend_at(0))) + least_slack;
    });
}

std::span<const NearPair> Survey::find_near(double span) {
    glance([&](const Body& body, Glance& seen) {
        seen.move = span * body.path.from.velocity;
        const double swing = body.kind->swing_radius * length(body.path.from.spin);
        seen.slack = span * (swing + span / 2 * world_.gravity) + deflection * length(seen.move) +
                     least_slack;
    });
    collector_.collect(pool_, world_.pairs.size(), pairs_per_task, near_,
                       [&](std::size_t index, std::vector<NearPair>& found) {
                           inspect(static_cast<PairIndex>(index), found);
                       });
    return near_;
}

void Survey::inspect(PairIndex index, std::vector<NearPair>& near) {
    Pair& pair = world_.pairs[index];
    const Glance& a = glances_[pair.a];
    const Glance& b = glances_[pair.b];
    if (!pair.in_use || (!a.is_awake() && !b.is_awake())) return;
    if (pair.piled) pair.piled = false;
    if (pair.hits != 0) pair.hits = 0;

    // Either body may be stopped dead while the other comes on.
    const double margin = near_gap * pair.size + a.slack + b.slack +
                          std::max(0.0, pair.narrowing(-a.move)) +
                          std::max(0.0, pair.narrowing(b.move));
    const double least = pair.least_gap(b.position - a.position, a.swing + b.swing);
    if ((least > margin && !pair.lasting) || world_.is_pocket(pair)) return;

    const Body& first = world_.bodies[pair.a];
    const Body& second = world_.bodies[pair.b];
    const bool in_pile = first.in_pile || second.in_pile;
    if (in_pile) {
        measure_in_pile(world_, pair, margin);
        if (!pair.has_points) return;
    } else if (pair.lasting) {
        world_.refresh(pair);
        if (!stays_at_rest(world_, pair)) release(pair);
    } else if (least <= pair.slop() && first.role != Role::asleep && second.role != Role::asleep) {
        world_.measure(pair, pair.slop(), Care::exact);
        if (pair.has_points && comes_to_rest(world_, pair) && !touches_by_corners(world_, pair))
            make_lasting(world_, pair);
    }
    const bool is_fresh = pair.apart == b.position - a.position;
    const bool needs_repair = in_pile && is_fresh && pair.gap < -tolerated_overlap * pair.size;
    near.push_back({index, pair.a, pair.b, pair.lasting, needs_repair, margin});
}

void measure_in_pile(const World& world, Pair& pair, double margin) {
    const Body& a = world.bodies[pair.a];
    const Body& b = world.bodies[pair.b];
    const double room = reused_move * pair.size - (a.swing + b.swing - pair.swing);
    const Vec3 move = b.path.from.position - a.path.from.position - pair.apart;
    if (pair.has_points && room > 0 && length_squared(move) <= room * room) return;
    world.measure(pair, margin, Care::quick);
    if (!pair.has_points) pair.lasting = false;
}

void make_lasting(const World& world, Pair& pair) {
    pair.lasting = true;
    pair.manifold->approach_speed = std::max(0.0, fastest_closing(world, pair, pair.slop()));
}

void release(Pair& pair) {
    pair.lasting = false;
    pair.manifold->forget_forces();
}

}  // namespace carom::step
