#include "carom/engine/step/heap/overlap_repair.hpp"

#include <utility>

namespace carom::step {
namespace {

double mobility(const Body& body, Vec3 arm, Vec3 normal) {
    const Vec3 lever = transpose_times(body.rotation, cross(arm, normal));
    return body.properties->inverse_mass + dot(lever, body.properties->inverse_inertia * lever);
}

/// After a push: whether a pair in the heap may be too deep. If so, its points are up to date.
bool may_overlap(const World& world, Pair& pair) {
    const Body& b = world.bodies[pair.b];
    if ((b.moves() && b.island != world.bodies[pair.a].island) || pair.is_pocket ||
        world.least_gap(pair) >= -world.overlap_tolerance() * pair.size) {
        return false;
    }
    measure_in_heap(world, pair, infinity);
    return true;
}

/// How many times as easily repair moves a body as its mass would have it.
double lightening(const Body& body, const Body& other) {
    return body.moves() && other.moves()
               ? std::max(1.0, body.properties->mass /
                                   (tuning::repair_mass_ratio * other.properties->mass))
               : 1;
}

double deepest_overlap(const World& world, const Pair& pair) {
    const PosedPair shapes = world.posed(pair);
    double deepest = 0;
    for (const ContactPoint& point : pair.manifold->used()) {
        deepest = std::max(deepest, -world_point(point, shapes, pair.normal).gap);
    }
    return deepest;
}

}  // namespace

OverlapRepair::Outcome OverlapRepair::run(World& world, ThreadPool& pool,
                                          std::span<const PairIndex> overlapping) {
    Outcome outcome;
    suspects_.assign(overlapping.begin(), overlapping.end());
    const int rounds = tuning::repair_rounds * world.contact_iterations();
    for (int round = 0; round < rounds && !suspects_.empty(); ++round) {
        search_ = ++world.searches;
        moved_.clear();
        for (const PairIndex index : suspects_) push_apart(world, world.pairs[index], outcome);

        find_suspects(world, pool);
    }
    for (const PairIndex index : suspects_) {
        const Pair& pair = world.pairs[index];
        const double depth = deepest_overlap(world, pair);
        outcome.deepest = std::max(outcome.deepest, depth);
        outcome.complete = outcome.complete && depth < 2 * world.overlap_tolerance() * pair.size;
    }
    return outcome;
}

void OverlapRepair::find_suspects(World& world, ThreadPool& pool) {
    const auto look_around = [&](std::size_t place, std::vector<PairIndex>& found) {
        const BodyIndex body = moved_[place];
        for (const Edge edge : world.bodies[body].edges) {
            Pair& pair = world.pairs[edge.pair];
            if (pair.b == body && world.bodies[pair.a].visit == search_) continue;  // a's
            if (may_overlap(world, pair)) found.push_back(edge.pair);
        }
    };
    collector_.collect(pool, moved_.size(), tuning::moved_per_task, suspects_, look_around);
}

void OverlapRepair::push_apart(World& world, const Pair& pair, Outcome& outcome) {
    const double tolerated = world.overlap_tolerance() * pair.size;
    const Body& a = world.bodies[pair.a];
    const Body& b = world.bodies[pair.b];
    const double ease_a = lightening(a, b);
    const double ease_b = lightening(b, a);
    for (const ContactPoint& point : pair.manifold->used()) {
        const WorldPoint touch = world_point(point, world.posed(pair), pair.normal);
        if (-touch.gap <= tolerated) {
            outcome.deepest = std::max(outcome.deepest, -touch.gap);
            continue;
        }
        const double way = std::min(-touch.gap - tuning::repaired_share * tolerated,
                                    tuning::longest_repair * pair.size);
        const Vec3 push = way /
                          (ease_a * mobility(a, touch.arm_a, touch.normal) +
                           ease_b * mobility(b, touch.arm_b, touch.normal)) *
                          touch.normal;
        move(world, pair.a, touch.arm_a, -ease_a * push);
        move(world, pair.b, touch.arm_b, ease_b * push);
    }
}

void OverlapRepair::move(World& world, BodyIndex index, Vec3 arm, Vec3 push) {
    Body& body = world.bodies[index];
    if (!body.moves()) return;
    if (std::exchange(body.visit, search_) != search_) moved_.push_back(index);
    World::nudge(body, body.properties->inverse_mass * push,
                 body.inverse_inertia() * cross(arm, push));
}

void measure_in_heap(const World& world, Pair& pair, double margin) {
    const Body& a = world.bodies[pair.a];
    const Body& b = world.bodies[pair.b];
    const double room =
        tuning::reused_move * pair.size - (a.turn_travel + b.turn_travel - pair.turn_travel);
    const Vec3 move = b.path.from.position - a.path.from.position - pair.apart;
    const bool falls_short = pair.is_concave && pair.has_points && margin < infinity &&
                             pair.manifold->patchwork->reach < margin;
    if (!pair.has_points || falls_short || room <= 0 || length_squared(move) > room * room)
        world.measure(pair, margin, Care::quick);
}

}  // namespace carom::step
