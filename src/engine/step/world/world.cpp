#include "carom/engine/step/world/world.hpp"

#include "carom/model/contact.hpp"

namespace carom::step {

void World::reset(const Scene& start) {
    scene = &start;
    gravity = length(start.gravity);
    body_count = start.body_count();
    make_proxies(start, properties, proxies);
    pairs.clear();
    bodies.resize(body_count + (properties.size() - start.kinds.size()));

    for (BodyIndex index = 0; index < bodies.size(); ++index) {
        Body& body = bodies[index];
        body.edges.clear();
        body = {.edges = std::move(body.edges)};
        if (index >= body_count) {
            body.properties = &properties[start.kinds.size() + (index - body_count)];
            body.path.from.position = body.properties->center;
            continue;
        }
        body.properties = &properties[start.bodies.kinds[index]];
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
    body.path = {.from = {origin + body.rotation * body.properties->center, state.velocity,
                          state.spin, state.orientation},
                 .start = time};
    body.properties->inverse_mass > 0 ? let_fly(body) : halt(body, Role::fixed);
}

void World::settle(Body& body, double time) const {
    Path& path = body.path;
    if (body.is_awake() && time != path.start) {
        const double mass = body.properties->mass;
        if (scene->space.repeats()) body.kinetic_integral += mass * path.kinetic_integral(time);
        body.lost_to_drag += mass * path.drag_work(time);
        const State state = path.state_at(time, *body.properties);
        if (state.orientation != path.from.orientation)
            body.rotation = to_matrix(state.orientation);
        body.turn_travel = body.turn_travel_at(time);
        path.from = state;
    }
    path.start = time;
}

void World::let_fly(Body& body) const {
    body.role = Role::awake;
    body.planned_until = infinity;
    body.path.is_chord = false;
    body.path.drag = scene->drag;
    body.path.acceleration = scene->gravity;
    body.path.angular_acceleration = {};
}

void World::halt(Body& body, Role role) {
    const Path& path = body.path;
    body.role = role;
    body.turn_speed = 0;
    body.planned_until = infinity;
    body.path = {.from = {.position = path.from.position, .orientation = path.from.orientation},
                 .start = path.start};
    ++body.stamp;
}

void World::nudge(Body& body, Vec3 move, Vec3 turn) {
    const BodyProperties& own = *body.properties;
    State& state = body.path.from;
    state.position += move;
    if (own.turn_radius == 0) return;

    const Vec3 spin = transpose_times(body.rotation, state.spin);
    state.orientation = turned(state.orientation, turn);
    body.rotation = to_matrix(state.orientation);
    body.turn_travel += own.turn_radius * length(turn);
    if (own.wobbles) state.spin = body.rotation * spin;
}

void World::measure(Pair& pair, double limit, Care care) const {
    keep_gap(pair, gap_between(posed(pair), pair.normal, limit, care), limit);
}

void World::keep_gap(Pair& pair, const Gap& gap, double limit) const {
    const Body& a = bodies[pair.a];
    const Body& b = bodies[pair.b];
    pair.gap = gap.width;
    pair.normal = gap.normal;
    pair.apart = b.path.from.position - a.path.from.position;
    pair.turn_travel = a.turn_travel + b.turn_travel;
    pair.has_points = gap.width <= limit && !pair.is_pocket;
    if (gap.width > tuning::parting_gap * pair.size) pair.logged = false;
    if (pair.has_points) {
        if (!pair.manifold) pair.manifold = std::make_unique<Manifold>();
        rebuild(*pair.manifold, posed(pair), gap);
    } else if (pair.manifold) {
        pair.manifold->count = 0;
    }
}

void World::refresh(Pair& pair) const {
    const Body& a = bodies[pair.a];
    const Body& b = bodies[pair.b];
    const bool unmoved = pair.turn_travel == a.turn_travel + b.turn_travel &&
                         pair.apart == b.path.from.position - a.path.from.position;
    if (!pair.has_points || !unmoved) measure(pair, infinity, Care::exact);
}

double World::gap_within(const Pair& pair, double share) const {
    const Body& a = bodies[pair.a];
    const Body& b = bodies[pair.b];
    const double magnitude =
        std::max(largest_magnitude(a.path.from.position), largest_magnitude(b.path.from.position));
    return carom::touching_gap(share, std::min(a.properties->size, b.properties->size),
                               magnitude + a.properties->radius + b.properties->radius);
}

int World::contact_iterations() const {
    constexpr std::uint32_t most = 1'000'000;  // keeps counts of passes in an int
    return static_cast<int>(
        std::min(scene->settings.contact_iterations.value_or(tuning::default_iterations), most));
}

}  // namespace carom::step
