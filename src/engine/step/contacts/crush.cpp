#include "carom/engine/step/contacts/crush.hpp"

#include <utility>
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

/// Some bodies, and their contacts with fixed things.
struct Caught {
    std::vector<BodyIndex> bodies;
    std::vector<const Pair*> outer;

    /// Throws if one of those contacts works against this one.
    void check(const World& world, const Pair& press) const {
        for (const Pair* anvil : outer) {
            if (!squeezes(world, press, *anvil)) continue;
            std::vector<BodyIndex> named = bodies;
            std::vector<WallIndex> walls;
            for (const Pair* side : {&press, anvil}) {
                const std::optional<WallIndex> wall = world.proxies[side->proxy_b].wall;
                wall ? walls.push_back(*wall) : named.push_back(side->b);
            }
            throw crushed(*world.scene, named, walls, world.time_of(world.bodies[press.a]));
        }
    }
};

/// All that is linked to a body by pairs that have collided often in this step.
Caught rattling_with(World& world, BodyIndex first) {
    Caught caught{{first}};
    const std::uint64_t search = world.bodies[first].visit = ++world.searches;
    for (std::size_t next = 0; next < caught.bodies.size(); ++next) {
        for (const Edge edge : world.bodies[caught.bodies[next]].edges) {
            Body& other = world.bodies[edge.other];
            if (world.pairs[edge.pair].hits < tuning::few_hits) continue;
            if (!other.moves()) {
                caught.outer.push_back(&world.pairs[edge.pair]);
            } else if (std::exchange(other.visit, search) != search) {
                caught.bodies.push_back(edge.other);
            }
        }
    }
    return caught;
}

}  // namespace

void check_for_crush(const World& world, std::span<const PairIndex> pairs, double share) {
    Caught caught;
    for (const PairIndex index : pairs) {
        const Pair& pair = world.pairs[index];
        const bool is_inner = world.bodies[pair.b].moves();
        if (!is_inner && pair.gap < 0) caught.outer.push_back(&pair);
        if (pair.gap >= -share * pair.size) continue;
        caught.bodies.push_back(pair.a);
        if (is_inner) caught.bodies.push_back(pair.b);
    }
    if (caught.bodies.empty()) return;
    for (const Pair* press : caught.outer) caught.check(world, *press);
}

void CrushWatch::watch(World& world, const Pair& pair, double gain) {
    const DrivenPath* driver = world.driver_of(pair);
    if (driver == nullptr || pair.hits == 0 || pair.hits % tuning::watched_hits != 0) return;

    const Body& body = world.bodies[pair.a];
    const double now = world.time_of(body);
    const double waited = now - marked_at_;
    const auto advance_in = [&](double span) {
        const Vec3 point = body.path.from.position - pair.shift;
        return -dot(pair.normal, driver->move_of(point, body.path.start, span));
    };
    const double come = waited < infinity ? -advance_in(-waited) : infinity;
    if (come > 0 && come < tuning::last_room * pair.size) {
        const Caught caught = rattling_with(world, pair.a);
        double energy = 0;
        for (const BodyIndex index : caught.bodies) energy += world.bodies[index].kinetic_energy();
        if (gain - marked_gain_ < 0.75 * energy) return;

        // A wall that turns back in time, or a run that ends first, crushes nothing.
        const Settings& settings = world.scene->settings;
        const double left = settings.start_time + settings.duration.value_or(infinity) - now;
        double ahead = 0;
        for (double span = waited; ahead < 2 * come; span *= 2) {
            const double farther = advance_in(std::min(span, left));
            if (farther <= ahead) break;
            ahead = farther;
        }
        if (ahead >= 2 * come) caught.check(world, pair);
    }
    marked_at_ = now;
    marked_gain_ = gain;
}

}  // namespace carom::step
