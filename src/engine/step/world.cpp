#include "carom/engine/step/world.hpp"

#include "carom/model/contact.hpp"

namespace carom::step {

void World::reset(const Scene& start) {
    scene = &start;
    gravity = length(start.gravity);
    body_count = start.body_count();
    list_kinds(start, kinds);
    pairs.clear();
    bodies.resize(body_count + (kinds.size() - start.kinds.size()));

    for (BodyIndex index = 0; index < bodies.size(); ++index) {
        Body& body = bodies[index];
        body.pairs.clear();
        body = {.pairs = std::move(body.pairs)};
        if (index >= body_count) {
            body.kind = &kinds[start.kinds.size() + (index - body_count)];
            body.path.from.position = body.kind->place;
            continue;
        }
        body.kind = &kinds[start.bodies.kinds[index]];
        BodyState state = start.initial_state(index);
        state.position = start.space.wrap(state.position);
        place(body, state, 0);
        if (state.pocket) halt(body, Role::pocketed);
    }
}

void World::place(Body& body, const BodyState& state, double time) const {
    body.rotation = to_matrix(state.orientation);
    body.passed_speed = 0;
    const Vec3 origin = state.position + product_by_axis(state.wraps, scene->space.period);
    body.path = {.from = {origin + body.rotation * body.kind->center, state.velocity, state.spin,
                          state.orientation},
                 .start = time,
                 .drag = scene->drag};
    body.kind->inverse_mass > 0 ? let_fly(body) : halt(body, Role::fixed);
}

void World::settle(Body& body, double time) const {
    Path& path = body.path;
    if (is_awake(body.role) && time != path.start) {
        if (scene->space.repeats()) body.kinetic_integral = kinetic_integral_at(body, time);
        const State state = path.state_at(time, *body.kind);
        if (state.orientation != path.from.orientation)
            body.rotation = to_matrix(state.orientation);
        body.swing = body.swing_at(time);
        path.from = state;
    }
    path.start = time;
}

void World::let_fly(Body& body) const {
    body.role = Role::free;
    body.path.chord = false;
    body.path.acceleration = scene->gravity;
    body.path.angular_acceleration = {};
}

void World::halt(Body& body, Role role) {
    const Path& path = body.path;
    body.role = role;
    body.swing_rate = 0;
    body.path = {.from = {.position = path.from.position, .orientation = path.from.orientation},
                 .start = path.start,
                 .drag = path.drag};
    ++body.stamp;
}

void World::measure(Pair& pair, double limit, Care care) const {
    const Body& a = bodies[pair.a];
    const Body& b = bodies[pair.b];
    const Facing shapes = facing(pair);
    const Gap gap = gap_between(shapes, pair.normal, limit, care);
    pair.gap = gap.width;
    pair.normal = gap.normal;
    pair.apart = b.path.from.position - a.path.from.position;
    pair.swing = a.swing + b.swing;
    pair.has_points = gap.width <= limit && b.kind->form != Form::pocket;
    if (gap.width > parting_gap * pair.size) pair.logged = false;
    if (pair.has_points) {
        if (!pair.manifold) pair.manifold = std::make_unique<Manifold>();
        rebuild(*pair.manifold, shapes, gap);
    } else if (pair.manifold) {
        pair.manifold->count = 0;
    }
}

void World::refresh(Pair& pair) const {
    const Body& a = bodies[pair.a];
    const Body& b = bodies[pair.b];
    const bool unmoved = pair.swing == a.swing + b.swing &&
                         pair.apart == b.path.from.position - a.path.from.position;
    if (!pair.has_points || !unmoved) measure(pair, infinity, Care::exact);
}

double World::gap_within(const Pair& pair, double share) const {
    const Body& a = bodies[pair.a];
    const Body& b = bodies[pair.b];
    const double magnitude =
        std::max(largest_magnitude(a.path.from.position), largest_magnitude(b.path.from.position));
    return carom::touching_gap(share, std::min(a.kind->size, b.kind->size),
                               magnitude + a.kind->radius + b.kind->radius);
}

double World::energy_of(const Kind& kind, const State& state, Vec3 level) const {
    const Vec3 spin = kind.wobbles ? rotate(inverse(state.orientation), state.spin) : state.spin;
    return (kind.mass * length_squared(state.velocity) + dot(spin, kind.inertia * spin)) / 2 -
           kind.mass * dot(scene->gravity, state.position - level);
}

double World::kinetic_integral_at(const Body& body, double time) {
    const Path& path = body.path;
    // Simpson's rule, which is exact under constant forces.
    const double sum = length_squared(path.from.velocity) + length_squared(path.velocity_at(time)) +
                       4 * length_squared(path.velocity_at((path.start + time) / 2));
    return body.kinetic_integral + body.kind->mass / 2 * sum / 6 * (time - path.start);
}

}  // namespace carom::step
