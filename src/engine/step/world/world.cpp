#include "carom/engine/step/world/world.hpp"

#include "carom/engine/step/narrow_phase/patchwork.hpp"
#include "carom/model/contact.hpp"

namespace carom::step {
namespace {

[[gnu::noinline]] void drive(Body& body, double time) {
    Path& path = body.path;
    path.from = path.driven->state_at(time);
    path.start = time;
    body.rotation = to_matrix(path.from.orientation);
    body.turn_travel = path.driven->turn_travel_at(time);
}

}  // namespace

void World::reset(const Scene& start) {
    scene = &start;
    gravity = length(start.gravity);
    body_count = start.body_count();
    make_proxies(start, properties, proxies, materials);
    pairs.clear();
    covers.clear();
    present.clear();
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
        if (state.pocket || state.motion == Motion::waiting) halt(body, Role::pocketed);
        if (body.is_awake()) present.push_back(index);
    }
    find_driven();
    begin_step(start.settings.start_time, 0);
}

void World::find_driven() {
    driven.clear();
    driven_paths.clear();
    for (BodyIndex index = 0; index < bodies.size(); ++index) {
        const BodyProperties& own = *bodies[index].properties;
        if (own.drive == nullptr || bodies[index].moves()) continue;
        driven.push_back(index);
        driven_paths.emplace_back(own, proxies[own.first_proxy], bodies[index].path.from);
    }
    has_sweeping = std::ranges::any_of(driven_paths, &DrivenPath::sweeps);
    for (std::size_t place = 0; place < driven.size(); ++place) {
        bodies[driven[place]].path.driven = &driven_paths[place];
        bodies[driven[place]].turn_speed = driven_paths[place].turn_speed;
    }
}

void World::begin_step(double time, double now) {
    origin = time;
    for (DrivenPath& path : driven_paths) path.begin_step(time - scene->settings.start_time);
    for (const BodyIndex index : driven) drive(bodies[index], now);
}

void World::settle_driven_beside(const Body& body, double time) {
    if (driven.empty()) return;
    for (const Edge edge : body.edges) {
        if (bodies[edge.other].is_driven()) settle(bodies[edge.other], time);
    }
}

void World::settle_driven(double time) {
    for (const BodyIndex index : driven) settle(bodies[index], time);
}

void World::place(Body& body, const BodyState& state, double time) const {
    body.rotation = to_matrix(state.orientation);
    body.passed_speed = 0;
    const Vec3 anchor = state.position + product_by_axis(state.wraps, scene->space.period);
    body.path = {.from = {anchor + body.rotation * body.properties->center, state.velocity,
                          state.spin, state.orientation},
                 .start = time};
    body.properties->inverse_mass > 0 ? let_fly(body) : halt(body, Role::fixed);
}

[[gnu::flatten]] void World::settle(Body& body, double time) const {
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
    } else if (body.is_driven() && time != path.start) {
        drive(body, time);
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
    if (pair.is_concave) return survey_pair(pair, limit, care);
    keep_gap(pair, gap_between(posed(pair), pair.normal, limit, care), limit);
}

/// Concave shapes come near each other in more places the farther one looks. So whatever the limit,
/// the direct solver is given only those that touch, and a heap those within its margin.
void World::survey_pair(Pair& pair, double limit, Care care) const {
    const Body& a = bodies[pair.a];
    const Body& b = bodies[pair.b];
    const PosedPair shapes = posed(pair);
    if (!pair.manifold) pair.manifold = std::make_unique<Manifold>();
    Manifold& manifold = *pair.manifold;
    SurveyTerms terms = SurveyTerms::for_touching(pair.size, touching_gap(pair));
    if (care == Care::quick) {
        const double known = manifold.patchwork ? manifold.patchwork->reach : 0;
        terms.reach = terms.seed_reach = limit < infinity
                                             ? tuning::spare_reach * limit
                                             : std::max(known, tuning::near_gap * pair.size);
        terms.care = care;
        terms.flush = std::max(terms.flush, overlap_tolerance() * pair.size);
        terms.span = scene->settings.timestep;
    }
    terms.guess = pair.normal;
    terms.last = &manifold;
    terms.slip = Slip::between(a.path.from, b.path.from, shapes.offset);
    const Survey found = survey(shapes, terms);
    rebuild_patchwork(manifold, shapes, found.spots, care);
    manifold.patchwork->reach = care == Care::quick ? terms.reach : 0;

    pair.gap = found.gap;
    pair.normal = found.normal;
    pair.note_pose(b.path.from.position - a.path.from.position, a.turn_travel + b.turn_travel);
    pair.has_points = manifold.count > 0;
    if (found.gap > tuning::parting_gap * pair.size) pair.logged = false;
}

void World::keep_gap(Pair& pair, const Gap& gap, double limit) const {
    const Body& a = bodies[pair.a];
    const Body& b = bodies[pair.b];
    pair.gap = gap.width;
    pair.normal = gap.normal;
    pair.note_pose(b.path.from.position - a.path.from.position, a.turn_travel + b.turn_travel);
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

double World::driven_speed(const Pair& pair) const {
    const Body& a = bodies[pair.a];
    const Path& path = bodies[pair.b].path;
    const Vec3 arm = a.path.from.position - path.from.position - pair.shift;
    return length(path.from.velocity + cross(path.from.spin, arm)) +
           length(path.from.spin) * a.properties->radius +
           length(path.driven->belt_at(pair.normal, path.start));
}

double World::tilt_speed(const Pair& pair, double now, double end) const {
    if (!pair.is_tilting) return 0;
    const Path& a = bodies[pair.a].path;
    const Path& b = bodies[pair.b].path;
    const double span = end - now;
    const double acceleration = length(a.acceleration_at(now)) + b.unsteady_acceleration();
    const double farthest =
        length(a.position_at(now) - b.position_at(now)) + bodies[pair.a].properties->radius +
        span * (length(a.velocity_at(now) - b.velocity_at(now)) + span / 2 * acceleration);
    return b.driven->tilt_rate * farthest;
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
