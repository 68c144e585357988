#include "carom/engine/step/islands/workload.hpp"

#include "carom/engine/step/direct/contact_problem.hpp"

namespace carom::step::workload {
namespace {

double allowance(std::span<const BodyIndex> bodies) {
    const auto count = static_cast<double>(bodies.size());
    return tuning::work_per_island +
           tuning::work_per_body * std::min(count, tuning::favoured_bodies) +
           tuning::work_per_further_body * count;
}

double debt(const World& world, std::span<const BodyIndex> bodies) {
    double sum = 0;
    for (const BodyIndex index : bodies) sum += world.bodies[index].debt;
    return sum;
}

void set_debt(World& world, std::span<const BodyIndex> bodies, double sum) {
    for (const BodyIndex index : bodies)
        world.bodies[index].debt = sum / static_cast<double>(bodies.size());
}

}  // namespace

double credit(const World& world, std::span<const BodyIndex> bodies) {
    if (world.always_substep) return 0;

    // A lone body costs the same for each impact however many there are, so it is never refused.
    if (bodies.size() == 1) return infinity;
    return tuning::work_burst * allowance(bodies) - debt(world, bodies);
}

void charge(World& world, std::span<const BodyIndex> bodies, double work) {
    if (bodies.size() > 1) set_debt(world, bodies, debt(world, bodies) + work);
}

bool pay(World& world, std::span<const BodyIndex> bodies, double steps) {
    const double left = std::max(0.0, debt(world, bodies) - steps * allowance(bodies));
    set_debt(world, bodies, left);
    return left == 0;
}

void charge_direct(World& world, std::span<const BodyIndex> bodies, double work, double longest) {
    charge(world, bodies,
           work * std::clamp(longest / world.scene->settings.timestep, tuning::least_charge, 1.0));
}

void charge_failure(World& world, std::span<const BodyIndex> bodies) {
    const double steps =
        tuning::failure_wait + tuning::failure_wait_per_body * static_cast<double>(bodies.size());
    charge(world, bodies, steps * allowance(bodies));
}

void charge_heap(World& world, std::span<const BodyIndex> bodies, std::size_t events) {
    const double work = static_cast<double>(events * bodies.size()) * tuning::work_per_body;
    charge(world, bodies, std::clamp(credit(world, bodies), 0.0, work));
}

/// Forces beyond the bodies' weight are those of a blow or of a wedge. They balance only as exactly
/// as they were solved, and a heap that was warm-started from them would burst.
void make_heap(World& world, std::span<const BodyIndex> bodies) {
    double weight = 0;
    double strongest = 0;
    const auto for_each_manifold = [&](const auto& visit) {
        for (const BodyIndex index : bodies) {
            for (const Edge edge : world.bodies[index].edges) {
                if (world.pairs[edge.pair].lasting) visit(*world.pairs[edge.pair].manifold);
            }
        }
    };
    for (const BodyIndex index : bodies) {
        weight += world.bodies[index].properties->mass * world.gravity;
        world.bodies[index].in_heap = true;
    }
    for_each_manifold(
        [&](const Manifold& manifold) { strongest = std::max(strongest, manifold.force()); });
    if (strongest > tuning::trusted_force * weight)
        for_each_manifold([](Manifold& manifold) { manifold.forget_forces(); });
}

bool plan_direct(World& world, std::span<const BodyIndex> bodies, std::span<const PairIndex> pairs,
                 Elimination& order) {
    thread_local std::vector<Elimination::Link> links;
    links.clear();
    for (std::uint32_t place = 0; place < bodies.size(); ++place)
        world.bodies[bodies[place]].slot = place;
    for (const PairIndex index : pairs) {
        const Pair& pair = world.pairs[index];
        const Body& b = world.bodies[pair.b];
        if (pair.lasting && b.moves()) links.emplace_back(world.bodies[pair.a].slot, b.slot);
    }
    const double per_product =
        tuning::factorizations_per_step * work_per_product(world.scene->dimensions());
    if (order.plan(bodies.size(), links, allowance(bodies) / per_product)) return true;
    charge_failure(world, bodies);
    return false;
}

}  // namespace carom::step::workload
