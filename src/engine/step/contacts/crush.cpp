#include "carom/engine/step/contacts/crush.hpp"

#include <vector>

#include "carom/engine/crush.hpp"

namespace carom::step {
namespace {

/// Forces that balance have some two normals at more than a right angle.
bool squeezes(const World& world, const Pair& press, const Pair& anvil) {
    const DrivenPath* pressing = world.driver_of(press);
    const DrivenPath* holding = world.driver_of(anvil);
    return pressing != nullptr && pressing->sweeps() &&
           (holding == nullptr || !holding->moves_like(*pressing)) &&
           dot(press.normal, anvil.normal) < -tuning::square_on;
}

}  // namespace

void check_for_crush(const World& world, std::span<const PairIndex> pairs, double share) {
    std::vector<BodyIndex> bodies;
    std::vector<const Pair*> outer;
    for (const PairIndex index : pairs) {
        const Pair& pair = world.pairs[index];
        const bool is_inner = world.bodies[pair.b].moves();
        if (!is_inner && pair.gap < 0) outer.push_back(&pair);
        if (pair.gap >= -share * pair.size) continue;
        bodies.push_back(pair.a);
        if (is_inner) bodies.push_back(pair.b);
    }
    if (bodies.empty()) return;

    for (const Pair* press : outer) {
        for (const Pair* anvil : outer) {
            if (!squeezes(world, *press, *anvil)) continue;
            std::vector<WallIndex> walls;
            for (const Pair* side : {press, anvil}) {
                const std::optional<WallIndex> wall = world.proxies[side->proxy_b].wall;
                wall ? walls.push_back(*wall) : bodies.push_back(side->b);
            }
            throw crushed(*world.scene, bodies, walls, world.time_of(world.bodies[press->a]));
        }
    }
}

}  // namespace carom::step
