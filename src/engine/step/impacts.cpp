#include "carom/engine/step/impacts.hpp"

#include <tuple>

namespace carom::step {
namespace {

/// Where two walls join, their contacts are one if point and normal agree to this share.
constexpr double same_contact = 1e-7;

/// Among bodies in lasting contact a lossy pulse goes to and fro, fading without end. It has time
/// to cross the cluster and return; then what is left becomes lasting contact again.
constexpr std::uint32_t resting_rounds_per_body = 4;
constexpr std::uint32_t least_resting_rounds = 12;

}  // namespace

void Blow::add(const Touch& touch, double point_impulse, double point_approach) {
    if (point_impulse <= 0) return;
    impulse += point_impulse;
    weighted.normal += point_impulse * touch.normal;
    weighted.arm_a += point_impulse * touch.arm_a;
    weighted.arm_b += point_impulse * touch.arm_b;
    weighted.gap += point_impulse * touch.gap;
    approach_speed = std::max(approach_speed, point_approach);
}

Touch Blow::touch() const {
    return {unit(weighted.normal), weighted.arm_a / impulse, weighted.arm_b / impulse,
            weighted.gap / impulse};
}

Collision collision_of(const World& world, const Pair& pair, const Blow& blow) {
    const Touch touch = blow.touch();
    const Kind& other = *world.bodies[pair.b].kind;
    Collision row{
        .a = pair.a,
        .b = pair.b,
        .point = world.scene->space.wrap(world.bodies[pair.a].path.from.position + touch.arm_a),
        .normal = touch.normal,
        .approach_speed = blow.approach_speed,
        .impulse = blow.impulse};
    if (other.wall != nullptr) {
        row.kind = CollisionKind::wall;
        row.b = other.wall_index;
    } else if (row.b < row.a) {
        std::swap(row.a, row.b);
        row.normal = Vec3{} - row.normal;
    }
    row.normal += Vec3{};  // no negative zeros
    return row;
}

double virial_of(const World& world, const Pair& pair, Vec3 impulse) {
    return pair.b < world.body_count ? dot(impulse, world.facing(pair).offset) : 0;
}

std::span<Collision> Impacts::resolve(World& world, std::span<const BodyIndex> bodies,
                                      std::span<Touching> pairs, Tally& tally) {
    const Settings& settings = world.scene->settings;
    ImpactRules rules{settings.impact, settings.max_iterations};
    cluster_.clear();
    for (const BodyIndex index : bodies) {
        Body& body = world.bodies[index];
        body.slot = static_cast<std::uint32_t>(cluster_.bodies.size());
        cluster_.bodies.push_back({body.path.from.velocity, body.path.from.spin,
                                   body.kind->inverse_mass, World::inverse_inertia_of(body)});
        rules.balls_only = rules.balls_only && body.kind->form == Form::ball;
    }
    std::ranges::sort(pairs, {}, [&](const Touching& touching) {
        const Pair& pair = world.pairs[touching.pair];
        return std::tuple(std::min(pair.a, pair.b), std::max(pair.a, pair.b), touching.pair);
    });
    ends_.clear();
    bool rests = false;
    for (const Touching& touching : pairs) {
        add_contacts(world, touching, tally);
        ends_.push_back(cluster_.contacts.size());
        const Pair& pair = world.pairs[touching.pair];
        rests = rests || (pair.lasting && world.material_of(pair).restitution < 1);
    }
    const bool own_cap = rests && !rules.max_iterations && rules.law != ImpactLaw::hertz;
    if (own_cap)
        rules.max_iterations = least_resting_rounds + resting_rounds_per_body * bodies.size();

    const ImpactOutcome outcome = resolver_.resolve(cluster_, rules);
    if (outcome.capped && !own_cap) ++tally.capped_impacts;

    for (const BodyIndex index : bodies) {
        Body& body = world.bodies[index];
        body.path.from.velocity = cluster_.bodies[body.slot].velocity;
        body.path.from.spin = cluster_.bodies[body.slot].spin;
        body.passed_speed = outcome.closing_speed;
    }
    rows_.clear();
    std::size_t next = 0;
    for (std::size_t index = 0; index < pairs.size(); ++index) {
        Blow blow;
        for (; next < ends_[index]; ++next) {
            const ImpactContact& contact = cluster_.contacts[next];
            blow.add({contact.normal, contact.arm_a, contact.arm_b}, contact.impulse,
                     contact.approach_speed);
        }
        // An impulse that changes no speed by more than the law ignores is rounding.
        Pair& pair = world.pairs[pairs[index].pair];
        const double mobility =
            world.bodies[pair.a].kind->inverse_mass + world.bodies[pair.b].kind->inverse_mass;
        if (!(blow.impulse * mobility > outcome.closing_speed)) continue;
        pair.logged = true;
        rows_.push_back(collision_of(world, pair, blow));
        tally.virial += virial_of(world, pair, blow.weighted.normal);
    }
    return rows_;
}

void Impacts::add_contacts(const World& world, const Touching& touching, Tally& tally) {
    const Pair& pair = world.pairs[touching.pair];
    const Facing facing = world.facing(pair);
    const Body& b = world.bodies[pair.b];
    ImpactContact contact{.a = world.bodies[pair.a].slot,
                          .b = b.moves() ? b.slot : immovable,
                          .material = world.material_of(pair)};
    const double bend_of_b = facing.b.form == Form::ball ? 1 / facing.b.radius : 0;
    contact.reduced_radius = 1 / (1 / facing.a.size + bend_of_b);
    for (const ContactPoint& point : pair.manifold->used()) {
        const Touch touch = touch_of(point, facing, pair.normal);
        if (touch.gap > touching.widest) continue;
        tally.max_overlap = std::max(tally.max_overlap, -touch.gap);
        contact.normal = touch.normal;
        contact.arm_a = touch.arm_a;
        contact.arm_b = touch.arm_b;
        if (facing.b.wall == nullptr || !repeats_a_contact(contact, pair.size)) {
            cluster_.contacts.push_back(contact);
        }
    }
}

/// A body's contacts with walls come last among its own, so only the latest need a look.
bool Impacts::repeats_a_contact(const ImpactContact& contact, double size) const {
    for (std::size_t place = cluster_.contacts.size(); place-- > 0;) {
        const ImpactContact& other = cluster_.contacts[place];
        if (other.a != contact.a || other.b != immovable) break;
        if (length(other.normal - contact.normal) <= same_contact &&
            length(other.arm_a - contact.arm_a) <= same_contact * size) {
            return true;
        }
    }
    return false;
}

}  // namespace carom::step
