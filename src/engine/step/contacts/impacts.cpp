#include "carom/engine/step/contacts/impacts.hpp"

#include <tuple>

#include "carom/engine/step/contacts/contact_state.hpp"

namespace carom::step {

ImpactContact impact_contact_of(const World& world, const Pair& pair) {
    const Proxy& b = world.proxies[pair.proxy_b];
    const double curvature_of_b = b.type == ShapeType::ball ? 1 / b.radius : 0;
    return {.material = world.material_of(pair),
            .reduced_radius = 1 / (1 / world.proxies[pair.proxy_a].size + curvature_of_b)};
}

ThermalContact thermal_contact_of(const World& world, const Pair& pair, std::size_t place,
                                  double time, bool is_closing) {
    const Proxy& wall = world.proxies[pair.proxy_b];
    return {static_cast<std::uint32_t>(place), *wall.temperature,
            thermal_random(world.scene->settings.seed, pair.a, *wall.wall, time), is_closing};
}

std::span<Collision> Impacts::resolve(World& world, std::span<const BodyIndex> bodies,
                                      std::span<Touching> pairs, Account& account) {
    std::ranges::sort(pairs, {}, [&](const Touching& touching) {
        const Pair& pair = world.pairs[touching.pair];
        return std::tuple(std::min(pair.a, pair.b), std::max(pair.a, pair.b), pair.proxy_a,
                          pair.proxy_b, pair.shift.x, pair.shift.y, pair.shift.z);
    });
    const ImpactRules rules = load_cluster(world, bodies, pairs, account);
    const ImpactOutcome outcome =
        resolve_with_thermal_walls(resolver_, cluster_, rules, thermal_, world.scene->dimensions());
    account.capped_impacts += outcome.capped ? 1 : 0;
    account.is_cut_short |= outcome.cut_short;
    account.work += outcome.work;
    account.lost += outcome.lost;

    for (const BodyIndex index : bodies) {
        Body& body = world.bodies[index];
        body.path.from.velocity = cluster_.bodies[body.slot].velocity;
        body.path.from.spin = cluster_.bodies[body.slot].spin;
        body.passed_speed = outcome.closing_speed;
    }
    rows_.clear();
    std::size_t next = 0;
    for (std::size_t index = 0; index < pairs.size(); ++index) {
        Pair& pair = world.pairs[pairs[index].pair];
        Resultant sum;
        Vec3 whole;
        for (; next < ends_[index]; ++next) {
            const ImpactContact& contact = cluster_.contacts[next];
            sum.add(contact.normal, contact.arm_a, contact.impulse, contact.approach_speed);
            whole += contact.total_impulse;
        }
        const Body& b = world.bodies[pair.b];
        if (world.records_loads && !b.moves()) account.loads.push_back({pair.b, whole});

        // An impulse that changes no speed by more than the law ignores is rounding.
        if (!(sum.size * world.mobility(pair) > outcome.closing_speed)) continue;
        pair.logged = true;
        rows_.push_back(collision_of(world, pair, sum));
        account.virial += virial_of(world, pair, sum.normal);
    }
    return rows_;
}

ImpactRules Impacts::load_cluster(World& world, std::span<const BodyIndex> bodies,
                                  std::span<const Touching> pairs, Account& account) {
    const Settings& settings = world.scene->settings;
    ImpactRules rules{.law = settings.impact,
                      .max_iterations = settings.max_iterations,
                      .cap_leaves_closing = !settings.continuous};
    double fastest = 0;
    cluster_.clear();
    for (const BodyIndex index : bodies) {
        Body& body = world.bodies[index];
        body.slot = static_cast<std::uint32_t>(cluster_.bodies.size());
        cluster_.bodies.push_back({body.path.from.velocity, body.path.from.spin,
                                   body.properties->inverse_mass, body.inverse_inertia()});
        rules.balls_only = rules.balls_only && world.scene->kind_of(index).is_ball();
        fastest = std::max(fastest, body.surface_speed());
    }
    bool rests = false;
    ends_.clear();
    thermal_.clear();
    for (const Touching& touching : pairs) {
        add_contacts(world, touching, account);
        ends_.push_back(cluster_.contacts.size());
        rests = rests || world.pairs[touching.pair].lasting;
        if (world.driver_of(world.pairs[touching.pair]) != nullptr)
            fastest = std::max(fastest, world.driven_speed(world.pairs[touching.pair]));
    }
    if (rests || !rules.balls_only || world.gravity > 0)
        rules.closing_floor = tuning::solver_noise * fastest;
    const auto is_plastic = [](const ImpactContact& contact) {
        return contact.material.restitution == 0 && contact.material.restitution_curve == nullptr;
    };
    if (!rules.max_iterations && !rules.balls_only &&
        cluster_.contacts.size() > tuning::large_cluster &&
        std::ranges::all_of(cluster_.contacts, is_plastic)) {
        rules.max_iterations = tuning::most_plastic_rounds;
        rules.steps_per_contact = tuning::most_plastic_steps;
    }
    return rules;
}

void Impacts::add_contacts(const World& world, const Touching& touching, Account& account) {
    const Pair& pair = world.pairs[touching.pair];
    const PosedPair shapes = world.posed(pair);
    const Body& b = world.bodies[pair.b];
    ImpactContact contact = impact_contact_of(world, pair);
    contact.a = world.bodies[pair.a].slot;
    contact.b = b.moves() ? b.slot : immovable;
    const double arrival = pair.lasting ? arrival_speed(world, pair) : 0;
    const double pulse = pair.lasting ? pulse_speed(world, pair) : 0;
    for (const ContactPoint& point : pair.manifold->used()) {
        const WorldPoint at = world_point(point, shapes, pair.normal);
        if (at.gap > touching.widest) continue;
        account.deepest = std::max(account.deepest, -at.gap);
        contact.normal = at.normal;
        contact.arm_a = at.arm_a;
        contact.arm_b = at.arm_b;
        if (!b.moves()) contact.surface_velocity = world.surface_velocity(pair, at);
        if (pair.lasting)
            contact.closing_floor = world.closing_speed(pair, at) > arrival ? 0 : pulse;
        if (shapes.b.wall && repeats_a_contact(contact, pair.size)) continue;
        if (world.is_thermal(pair))
            thermal_.push_back(thermal_contact_of(world, pair, cluster_.contacts.size(),
                                                  world.time_of(world.bodies[pair.a]),
                                                  world.closing_speed(pair, at) > 0));
        cluster_.contacts.push_back(contact);
    }
}

/// A body's contacts with walls come last among its own, so only the latest need a look.
bool Impacts::repeats_a_contact(const ImpactContact& contact, double size) const {
    for (std::size_t place = cluster_.contacts.size(); place-- > 0;) {
        const ImpactContact& other = cluster_.contacts[place];
        if (other.a != contact.a || other.b != immovable) break;
        if (length(other.normal - contact.normal) <= tuning::same_contact &&
            length(other.arm_a - contact.arm_a) <= tuning::same_contact * size) {
            return true;
        }
    }
    return false;
}

}  // namespace carom::step
