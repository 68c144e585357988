#include "carom/engine/step/lasting.hpp"

namespace carom::step {
namespace {

/// However long the timestep, a bounce higher than this share of the size is an impact.
constexpr double lowest_bounce = 2e-3;

/// A pair that loses no energy never settles of itself, and treating its slow impacts as contacts
/// would drain a gas. They are followed down to this share of the usual speed.
constexpr double elastic_patience = 1.0 / 32;

/// Spin presses a pair together only for a moment, so this share of it counts.
constexpr double spin_pressing = 1.0 / 8;

// Lossy bodies can collide without end in finite time. After a few impacts in one stride slow ones
// become contacts, and after many all do. Elastic ones always end, but a jam may take too long.
constexpr std::uint32_t few_hits = 8;
constexpr std::uint32_t most_lossy_hits = 64;
constexpr std::uint32_t most_elastic_hits = 1'000'000;

/// A point that carries a force is followed out to this share of the size. On a curved path the
/// gap opens a little in each step before the solver closes it again.
constexpr double loaded_gap = 5e-3;

/// The share of the bodies' speeds that a curved path or an unfinished solve leaves along a normal.
constexpr double solver_error = 1e-3;

double surface_speed(const Body& body) {
    return length(body.path.from.velocity) + body.kind->swing_radius * length(body.path.from.spin);
}

/// The size of the accelerations that turning and curved walls give to a contact.
double pressing_by_motion(const World& world, const Pair& pair) {
    const Body& a = world.bodies[pair.a];
    const Body& b = world.bodies[pair.b];
    const double by_spin = a.kind->swing_radius * length_squared(a.path.from.spin) +
                           b.kind->swing_radius * length_squared(b.path.from.spin);
    const double by_bowl = pair.hollow ? length_squared(a.path.from.velocity) / b.kind->radius : 0;
    return spin_pressing * by_spin + by_bowl;
}

}  // namespace

double slow_speed(const World& world, const Pair& pair, double pressing) {
    const Material material = world.material_of(pair);
    const bool elastic = material.restitution == 1 && !material.friction.acts();
    if (pair.hits > (elastic && !pair.lasting ? most_elastic_hits : most_lossy_hits))
        return infinity;

    // A rebound at speed u lasts 2 u / a and rises u^2 / (2 a).
    const double step = world.scene->settings.timestep;
    const double a = pressing + pressing_by_motion(world, pair);
    const double slow = std::min(a * step, std::sqrt(2 * a * lowest_bounce * pair.size));
    const Body& first = world.bodies[pair.a];
    const Body& second = world.bodies[pair.b];
    const double noise = speed_noise(first, second, surface_speed(first) + surface_speed(second));
    if (elastic) return elastic_patience * slow + noise;
    return std::max(slow, pair.hits > few_hits ? lowest_bounce * pair.size / step : 0) + noise;
}

double gentle_speed(const World& world, const Pair& pair) {
    return slow_speed(world, pair, world.gravity) +
           solver_error *
               (surface_speed(world.bodies[pair.a]) + surface_speed(world.bodies[pair.b]));
}

bool is_engaged(const Pair& pair, const ContactPoint& point, const Touch& touch) {
    return touch.gap <= (point.force > 0 ? loaded_gap * pair.size : pair.slop());
}

double fastest_closing(const World& world, const Pair& pair, double widest) {
    const Facing facing = world.facing(pair);
    double fastest = -infinity;
    for (const ContactPoint& point : pair.manifold->used()) {
        const Touch touch = touch_of(point, facing, pair.normal);
        if (touch.gap <= widest) fastest = std::max(fastest, world.closing_speed(pair, touch));
    }
    return fastest;
}

bool comes_to_rest(const World& world, const Pair& pair) {
    const double weight = std::abs(dot(world.scene->gravity, pair.normal));
    // Bodies side by side, or with no force on them, merely touch. They stay with the impact laws.
    if (weight <= contact_slop * world.gravity && pressing_by_motion(world, pair) == 0)
        return false;
    return std::abs(fastest_closing(world, pair, pair.slop())) <= slow_speed(world, pair, weight);
}

bool stays_at_rest(const World& world, const Pair& pair) {
    const Facing facing = world.facing(pair);
    const double gentle = gentle_speed(world, pair);
    return std::ranges::any_of(pair.manifold->used(), [&](const ContactPoint& point) {
        const Touch touch = touch_of(point, facing, pair.normal);
        return is_engaged(pair, point, touch) && world.closing_speed(pair, touch) >= -gentle;
    });
}

}  // namespace carom::step
