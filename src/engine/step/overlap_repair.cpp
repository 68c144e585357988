#include "carom/engine/step/overlap_repair.hpp"

#include <utility>

#include "carom/engine/step/survey.hpp"

namespace carom::step {
namespace {

/// A point is pushed to this share of the tolerated overlap, so that it is not back at once.
constexpr double repaired_share = 0.5;

/// No push is longer than this share of the size: contact points hold only for small moves.
constexpr double longest_repair = 0.1;

constexpr int rounds_per_iteration = 8;
constexpr double most_mass_ratio = 2;

/// A moved body has about ten pairs to measure again, which is worth sharing among threads early.
constexpr std::size_t moved_per_task = 16;

double mobility(const Body& body, Vec3 arm, Vec3 normal) {
    const Vec3 lever = transpose_times(body.rotation, cross(arm, normal));
    return body.kind->inverse_mass + dot(lever, body.kind->inverse_inertia * lever);
}

/// After a push: whether a pair in the pile may be too deep. If so, its points are up to date.
bool may_overlap(const World& world, Pair& pair) {
    const Body& a = world.bodies[pair.a];
    const Body& b = world.bodies[pair.b];
    const auto takes_part = [](const Body& body) {
        return !body.moves() || (body.in_pile && is_awake(body.role));
    };
    const double least =
        pair.least_gap(b.path.from.position - a.path.from.position, a.swing + b.swing);
    if (least >= -tolerated_overlap * pair.size || !takes_part(a) || !takes_part(b) ||
        world.is_pocket(pair))
        return false;
    measure_in_pile(world, pair, infinity);
    return true;
}

/// Repair moves a body as if it were at most `most_mass_ratio` times as heavy as the other.
/// Otherwise a light one, caught under it, would only be pushed to and fro.
double lightening(const Body& body, const Body& other) {
    return body.moves() && other.moves()
               ? std::max(1.0, body.kind->mass / (most_mass_ratio * other.kind->mass))
               : 1;
}

double deepest_overlap(const World& world, const Pair& pair) {
    const Facing facing = world.facing(pair);
    double deepest = 0;
    for (const ContactPoint& point : pair.manifold->used()) {
        deepest = std::max(deepest, -touch_of(point, facing, pair.normal).gap);
    }
    return deepest;
}

}  // namespace

OverlapRepair::Outcome OverlapRepair::run(World& world, ThreadPool& pool,
                                          std::span<const PairIndex> overlapping) {
    Outcome outcome;
    suspects_.assign(overlapping.begin(), overlapping.end());
    const int rounds = rounds_per_iteration * world.contact_iterations();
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
        outcome.complete = outcome.complete && depth < 2 * tolerated_overlap * pair.size;
    }
    return outcome;
}

void OverlapRepair::find_suspects(World& world, ThreadPool& pool) {
    const auto look_around = [&](std::size_t place, std::vector<PairIndex>& found) {
        const BodyIndex body = moved_[place];
        for (const PairIndex index : world.bodies[body].pairs) {
            Pair& pair = world.pairs[index];
            if (pair.b == body && world.bodies[pair.a].visit == search_) continue;  // a's
            if (may_overlap(world, pair)) found.push_back(index);
        }
    };
    collector_.collect(pool, moved_.size(), moved_per_task, suspects_, look_around);
}

void OverlapRepair::push_apart(World& world, const Pair& pair, Outcome& outcome) {
    const double tolerated = tolerated_overlap * pair.size;
    const Body& a = world.bodies[pair.a];
    const Body& b = world.bodies[pair.b];
    const double ease_a = lightening(a, b);
    const double ease_b = lightening(b, a);
    for (const ContactPoint& point : pair.manifold->used()) {
        const Touch touch = touch_of(point, world.facing(pair), pair.normal);
        if (-touch.gap <= tolerated) {
            outcome.deepest = std::max(outcome.deepest, -touch.gap);
            continue;
        }
        const double way =
            std::min(-touch.gap - repaired_share * tolerated, longest_repair * pair.size);
        const Vec3 push = way /
                          (ease_a * mobility(a, touch.arm_a, touch.normal) +
                           ease_b * mobility(b, touch.arm_b, touch.normal)) *
                          touch.normal;
        move(world, pair.a, touch.arm_a, -ease_a * push, outcome);
        move(world, pair.b, touch.arm_b, ease_b * push, outcome);
    }
}

void OverlapRepair::move(World& world, BodyIndex index, Vec3 arm, Vec3 push, Outcome& outcome) {
    Body& body = world.bodies[index];
    if (!body.moves()) return;
    if (std::exchange(body.visit, search_) != search_) moved_.push_back(index);
    const Kind& kind = *body.kind;
    State& state = body.path.from;
    state.position += kind.inverse_mass * push;
    outcome.energy_added -= dot(world.scene->gravity, push);
    if (kind.swing_radius == 0) return;

    // The spin turns with the body, which keeps its energy.
    const Vec3 spin = transpose_times(body.rotation, state.spin);
    const Vec3 turn =
        body.rotation * (kind.inverse_inertia * transpose_times(body.rotation, cross(arm, push)));
    state.orientation = turned(state.orientation, turn);
    body.rotation = to_matrix(state.orientation);
    body.swing += kind.swing_radius * length(turn);
    if (kind.wobbles) state.spin = body.rotation * spin;
}

}  // namespace carom::step
