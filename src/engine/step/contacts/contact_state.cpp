#include "carom/engine/step/contacts/contact_state.hpp"

#include "carom/engine/step/contacts/corners.hpp"
#include "carom/engine/step/narrow_phase/time_of_impact.hpp"

namespace carom::step {
namespace {

/// The greatest `value(normal)` among the normals with which a pair touches.
template <class Value>
double greatest_by_normal(const World& world, const Pair& pair, const Value& value) {
    double greatest = value(pair.normal);
    if (!pair.is_concave) return greatest;
    for (const ContactPoint& point : pair.manifold->used()) {
        const WorldPoint at = world_point(point, world.posed(pair), pair.normal);
        if (at.gap <= pair.slop()) greatest = std::max(greatest, value(at.normal));
    }
    return greatest;
}

/// Whether a touches the inside of a circle or an arc.
bool is_in_hollow(const World& world, const Pair& pair) {
    return pair.is_circle || (world.proxies[pair.proxy_b].type == ShapeType::arc &&
                              dot(pair.normal, world.posed(pair).offset) < 0);
}

/// The size of the accelerations that turning and curved walls give to a contact.
double pressing_by_motion(const World& world, const Pair& pair) {
    const Body& a = world.bodies[pair.a];
    const Body& b = world.bodies[pair.b];
    const double by_spin = a.properties->turn_radius * length_squared(a.path.from.spin) +
                           b.properties->turn_radius * length_squared(b.path.from.spin);
    const Vec3 passing = a.path.from.velocity - b.path.from.velocity;
    const double by_wall =
        is_in_hollow(world, pair) ? length_squared(passing) / b.properties->radius : 0;

    // A wall that turns presses on what slides along it, with Coriolis's acceleration.
    const double turning = !b.is_driven()                  ? 0
                           : b.properties->turn_radius > 0 ? length(b.path.from.spin)
                                                           : b.path.driven->tilt_rate;
    const double by_turning = turning > 0 ? 2 * turning * length(passing) : 0;
    return tuning::spin_pressing * (by_spin + by_turning) + by_wall;
}

double pressing_by_weight(const World& world, const Pair& pair) {
    return greatest_by_normal(
        world, pair, [&](Vec3 normal) { return std::abs(dot(world.scene->gravity, normal)); });
}

double pressing_by_load(const World& world, const Pair& pair) {
    return pair.manifold->force() * world.mobility(pair);
}

/// The acceleration with which a point that arrives would close if the contact let it. The load on
/// the rest of a lasting contact does not press that point, and counts only up to a weight.
double pressing_by_forces(const World& world, const Pair& pair) {
    const Path& a = world.bodies[pair.a].path;
    const Path& b = world.bodies[pair.b].path;
    if (pair.lasting)
        return b.unsteady_acceleration() +
               std::clamp(pressing_by_load(world, pair),
                          std::min(pressing_by_weight(world, pair), world.gravity), world.gravity);
    const Vec3 acceleration = a.acceleration_at(a.start) - b.acceleration_at(b.start);
    return greatest_by_normal(
        world, pair, [&](Vec3 normal) { return std::max(0.0, dot(normal, acceleration)); });
}

double surface_speeds(const World& world, const Pair& pair) {
    return world.bodies[pair.a].surface_speed() + world.speed_of_b(pair);
}

/// The speed of lasting contact. Against an acceleration a, a rebound at speed u lasts 2 u / a and
/// rises u^2 / (2 a).
double lasting_speed(const World& world, const Pair& pair, double pressing) {
    const double a = pressing + pressing_by_motion(world, pair);
    return std::min(a * world.scene->settings.timestep,
                    std::sqrt(2 * a * tuning::lowest_bounce * pair.size));
}

double arrival_speed_under(const World& world, const Pair& pair, const Material& material,
                           double pressing) {
    if (world.is_thermal(pair)) return 0;
    const bool elastic = material.restitution == 1 && !material.friction.acts();
    if (pair.hits >
        (elastic && !pair.lasting ? tuning::most_elastic_hits : tuning::most_lossy_hits))
        return infinity;

    const double slow = lasting_speed(world, pair, pressing);
    const double speeds = surface_speeds(world, pair);
    const double noise =
        speed_noise(world, pair, speeds) + (pair.lasting ? tuning::path_noise * speeds : 0);
    if (elastic) return tuning::elastic_patience * slow + noise;
    const double chatter = tuning::lowest_bounce * pair.size / world.scene->settings.timestep;
    return std::max(slow, pair.hits > tuning::few_hits ? chatter : 0) + noise;
}

/// A pulse survives about e / (1 - e) contacts, and the threshold falls in proportion.
double pulse_speed_under(const World& world, const Pair& pair, double restitution, double pressing,
                         double least) {
    if (world.is_thermal(pair)) return 0;
    const double patience = restitution > 0 ? (1 - restitution) / restitution : infinity;
    return std::clamp(patience, least, tuning::plastic_patience) *
           lasting_speed(world, pair, pressing);
}

bool comes_to_rest(const World& world, const Pair& pair) {
    // Bodies side by side merely touch. They stay with the impact laws until something presses.
    const double weight = pressing_by_weight(world, pair);
    return weight > tuning::contact_slop * world.gravity && !world.is_thermal(pair) &&
           std::abs(fastest_closing(world, pair, pair.slop())) <=
               arrival_speed_under(world, pair, world.material_of(pair), weight) &&
           !touches_by_corners(world, pair);
}

void release(Pair& pair) {
    pair.lasting = false;
    if (pair.manifold) pair.manifold->forget_forces();
}

}  // namespace

double arrival_speed(const World& world, const Pair& pair) {
    return arrival_speed_under(world, pair, world.material_of(pair),
                               pressing_by_forces(world, pair));
}

double pulse_speed(const World& world, const Pair& pair) {
    return pulse_speed_under(world, pair, world.material_of(pair).restitution,
                             pressing_by_load(world, pair), tuning::elastic_patience);
}

double impact_speed_in_heap(const World& world, const Pair& pair, const Material& material) {
    const double noise = tuning::path_noise * surface_speeds(world, pair);
    if (!pair.lasting) return noise + arrival_speed_under(world, pair, material, world.gravity);
    const double load = pressing_by_load(world, pair);
    return noise + pulse_speed_under(world, pair, material.restitution,
                                     std::max(world.gravity, load), tuning::heap_patience);
}

double widest_touch(const World& world, const Pair& pair) {
    const bool is_noisy = world.gravity > 0 || world.has_solid(pair);
    const double share = pair.lasting ? tuning::contact_slop : is_noisy ? tuning::noisy_gap : 0;
    return std::max(world.touching_gap(pair), share * pair.size);
}

double fastest_closing(const World& world, const Pair& pair, double widest) {
    const PosedPair shapes = world.posed(pair);
    double fastest = -infinity;
    for (const ContactPoint& point : pair.manifold->used()) {
        const WorldPoint at = world_point(point, shapes, pair.normal);
        if (at.gap <= widest) fastest = std::max(fastest, world.closing_speed(pair, at));
    }
    return fastest;
}

ContactState state_on_meeting(const World& world, Pair& pair, double widest) {
    if (passes_by_corners(world, pair)) return ContactState::apart;  // which may turn the normal
    return fastest_closing(world, pair, widest) > arrival_speed(world, pair)
               ? ContactState::impact
               : ContactState::lasting;
}

void make_lasting(const World& world, Pair& pair) {
    if (world.is_thermal(pair)) return;
    pair.manifold->absorbs = true;
    pair.manifold->pace = 0;
    if (pair.lasting) return;
    pair.lasting = true;
    pair.manifold->approach_speed = std::max(0.0, fastest_closing(world, pair, pair.slop()));
}

void update_contact(const World& world, Pair& pair) {
    if (pair.lasting) {
        world.refresh(pair);
        const double closing = fastest_closing(world, pair, pair.slop());
        if (closing == -infinity || closing < -arrival_speed(world, pair)) release(pair);
    } else if (world.gravity > 0 && !pair.is_pocket && world.least_gap(pair) <= pair.slop()) {
        world.measure(pair, pair.slop(), Care::exact);
        if (pair.has_points && comes_to_rest(world, pair)) make_lasting(world, pair);
    }
}

void update_contact_in_heap(Pair& pair, double gap, bool bears_force) {
    if (bears_force) {
        pair.lasting = true;
    } else if (gap > tuning::parting_gap * pair.size) {
        pair.lasting = pair.logged = false;
    }
}

}  // namespace carom::step
