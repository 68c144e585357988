#include <algorithm>

#include "carom/math/random.hpp"
#include "support/catch.hpp"
#include "support/runs.hpp"

namespace carom {
namespace {

using testing::Record;

/// A gas of mixed sizes and masses. The seed also picks its dimensions, size and boundaries.
Scenario mixed_gas(std::uint64_t seed, double duration) {
    const int dimensions = 2 + static_cast<int>(seed % 2);
    const bool large = seed % 8 >= 4;
    const double side = dimensions == 2 ? (large ? 14 : 6) : (large ? 6 : 4);
    Scenario scenario{.simulation = {.sample_interval = 1, .duration = duration, .seed = seed}};
    scenario.bounds = {VectorSpec::of({}, dimensions),
                       VectorSpec::of({side, side, side}, dimensions),
                       {seed % 4 >= 2}};
    scenario.layouts = {
        {RandomSpec{large ? 90 : 12, RadiusRange{0.15, 0.5}, 1.0}, {.density = 1.0}}};
    return scenario;
}

struct TwinImpact {
    double time = infinity;
    BodyIndex a = 0;
    BodyIndex b = 0;  ///< the same as `a` for a wall
    Vec3 normal;
};

/// The slow twin's prediction: every ball against every wall and every near image of every other.
TwinImpact next_among_near_images(const Scene& scene, const std::vector<BodyState>& balls) {
    TwinImpact next;
    const int images = !scene.space.repeats() ? 1 : scene.dimensions() == 2 ? 9 : 27;
    for (BodyIndex a = 0; a < balls.size(); ++a) {
        const double radius = scene.kind_of(a).radius;
        for (int axis = 0; axis < scene.dimensions() && images == 1; ++axis) {
            Vec3 normal;
            normal[axis] = std::copysign(1, balls[a].velocity[axis]);
            const double limit = normal[axis] > 0 ? scene.bounds->max[axis] - radius : radius;
            const double time = (limit - balls[a].position[axis]) / balls[a].velocity[axis];
            if (time < next.time) next = {time, a, a, normal};
        }
        for (BodyIndex b = a + 1; b < balls.size(); ++b) {
            const Vec3 v = balls[b].velocity - balls[a].velocity;
            const Vec3 nearest = scene.space.shortest(balls[b].position - balls[a].position);
            for (int image = 0; image < images; ++image) {
                const auto shift = [&](int digit) { return (image / digit + 1) % 3 - 1.0; };
                const Vec3 r =
                    nearest + product_by_axis({shift(1), shift(3), shift(9)}, scene.space.period);
                const double c = dot(r, r) - square(radius + scene.kind_of(b).radius);
                const double discriminant = square(dot(r, v)) - dot(v, v) * c;
                if (dot(r, v) >= 0 || discriminant <= 0) continue;
                const double time = (-dot(r, v) - std::sqrt(discriminant)) / dot(v, v);
                if (time < next.time) next = {time, a, b, unit(r + time * v)};
            }
        }
    }
    return next;
}

/// A fast ball can pass the near images before it hits anything, so the twin goes in stages.
TwinImpact next_by_all_pairs(const Scene& scene, std::vector<BodyState> balls) {
    double fastest = 0;
    for (const BodyState& ball : balls) fastest = std::max(fastest, length(ball.velocity));
    const double stage = scene.bounds->max.x / (2 * fastest);
    for (int stages = 0;; ++stages) {
        TwinImpact next = next_among_near_images(scene, balls);
        if (next.time <= stage) {
            next.time += stages * stage;
            return next;
        }
        for (BodyState& ball : balls) ball.position += stage * ball.velocity;
    }
}

/// Restarts the twin from the solver's state at each impact, so that chaos cannot part them, and
/// holds the solver's next impact and its outcome against the twin's.
class Lockstep : public Observer {
public:
    void on_start(const Snapshot& state) override { remember(state); }

    void on_impact(std::span<const Collision> rows, const Snapshot& state) override {
        const Scene& scene = state.scene();
        const auto [wait, a, b, normal] = next_by_all_pairs(scene, balls_);
        const bool wall = a == b;
        const double mobility = 1 / scene.kind_of(a).mass + (wall ? 0 : 1 / scene.kind_of(b).mass);
        const double approach =
            dot(balls_[a].velocity - (wall ? Vec3{} : balls_[b].velocity), normal);
        const double impulse = (1 + scene.kind_of(a).material.restitution) * approach / mobility;
        const Vec3 velocity = balls_[a].velocity - impulse / scene.kind_of(a).mass * normal;

        REQUIRE(rows.size() == 1);
        REQUIRE((rows[0].a == a && (wall || rows[0].b == b)));
        REQUIRE_THAT(rows[0].time, WithinAbs(time_ + wait, 1e-10));
        REQUIRE(length(state.body(a).velocity - velocity) < 1e-9);
        remember(state);
    }

private:
    void remember(const Snapshot& state) {
        balls_ = testing::states_in(state);
        time_ = state.time();
    }

    std::vector<BodyState> balls_;
    double time_ = 0;
};

/// Several balls strike a touching rack at one instant, with friction, losses and unequal masses.
Scene struck_rack(std::uint64_t seed) {
    Random random(seed);
    Scenario scenario{.dimensions = 3, .simulation = {.duration = 1.2}};
    scenario.defaults = {.restitution = random.uniform(0.6, 1),
                         .friction = Friction{seed % 2 * 0.2}};
    scenario.layouts = {{RackSpec{.rows = 4, .apex = {0, 0, 0}}}};
    for (const Vec3 target : {Vec3{0, 0, 0}, Vec3{3 * std::sqrt(0.75), 1.5, 0}}) {
        const Vec3 outward = unit(unit(target - Vec3{1.7, 0, 0}) + 0.4 * random.in_ball(3));
        const Vec3 velocity = -outward + 0.3 * random.in_ball(3);
        scenario.bodies.push_back({.position = target + outward - velocity,
                                   .velocity = velocity,
                                   .spin = random.in_ball(3),
                                   .mass = random.uniform(0.5, 3)});
    }
    return build_scene(scenario);
}

}  // namespace

TEST_CASE("every impact is the one that a slow all-pairs twin expects") {
    const std::uint64_t seed = GENERATE(range(0, 8));
    Scenario scenario = mixed_gas(seed, 1000);
    scenario.defaults.restitution = seed % 3 == 0 ? 0.9 : 1;
    scenario.simulation.max_collisions = seed < 4 ? 200 : seed < 6 ? 150 : seed == 6 ? 80 : 30;
    const Scene scene = build_scene(scenario);
    Lockstep twin;
    Observer* const observer = &twin;
    CAPTURE(seed);
    CHECK(Simulation().run(scene, {&observer, 1}).stopped == Stop::max_collisions);
}

TEST_CASE("an elastic gas keeps its energy, its momentum and its distance") {
    const std::uint64_t seed = GENERATE(range(0, 8));
    Scenario scenario = mixed_gas(seed, 30);
    if (seed % 4 == 0) scenario.gravity = {0, -1};
    const Summary summary = Record(scenario).summary;  // the verifier holds momentum and overlap
    CAPTURE(seed);
    CHECK(summary.tally.collisions > 200);
    CHECK_THAT(summary.final.energy(), WithinRel(summary.initial.energy(), 1e-12));
    CHECK(summary.tally.max_overlap < 1e-12);
}

TEST_CASE("reversing the velocities of an elastic gas takes it back") {
    const std::uint64_t seed = GENERATE(range(0, 8));
    Scenario scenario = mixed_gas(seed, seed < 4 ? 1.5 : 0.6);
    const Scene start = build_scene(scenario);
    Scene back = start;
    const Record there(start);
    for (BodyIndex body = 0; body < back.body_count(); ++body) {
        back.bodies.positions[body] = there.bodies[body].position;
        back.bodies.velocities[body] = -there.bodies[body].velocity;
    }
    const Record again(back);
    CAPTURE(seed);
    CHECK(there.log.size() > 2);
    CHECK(again.log.size() == there.log.size());
    for (BodyIndex body = 0; body < back.body_count(); ++body) {
        REQUIRE(length(start.space.shortest(again.bodies[body].position -
                                            start.bodies.positions[body])) < 1e-7);
    }
}

TEST_CASE("a simultaneous impact ignores the order of bodies, and turning, mirroring and moving") {
    const std::uint64_t seed = GENERATE(range(0, 24));
    Random random(seed, 1);
    const Scene scene = struck_rack(seed);
    const double handedness = seed % 4 < 2 ? 1 : -1;
    const Mat3 map = handedness * to_matrix(rotation_by(3 * random.in_ball(3)));
    const Vec3 shift = 50 * random.in_ball(3);
    std::vector<BodyIndex> order;
    for (BodyIndex body = 0; body < scene.body_count(); ++body) order.push_back(body);
    random.shuffle(std::span(order));

    Scene image = scene;
    for (BodyIndex body = 0; body < scene.body_count(); ++body) {
        image.bodies.kinds[order[body]] = scene.bodies.kinds[body];
        image.bodies.positions[order[body]] = map * scene.bodies.positions[body] + shift;
        image.bodies.velocities[order[body]] = map * scene.bodies.velocities[body];
        image.bodies.spins[order[body]] = handedness * (map * scene.bodies.spins[body]);
    }
    const Record plain(scene);
    const Record mapped(image);
    CAPTURE(seed);
    CHECK(plain.log.size() > 6);
    for (BodyIndex body = 0; body < scene.body_count(); ++body) {
        const BodyState& got = mapped.bodies[order[body]];
        REQUIRE(length(got.position - (map * plain.bodies[body].position + shift)) < 1e-9);
        REQUIRE(length(got.velocity - map * plain.bodies[body].velocity) < 1e-9);
        REQUIRE(length(got.spin - handedness * (map * plain.bodies[body].spin)) < 1e-9);
    }
}

TEST_CASE("neither sampling, observers nor an earlier run change the digest") {
    Simulation reused;
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        Scenario scenario = mixed_gas(seed, 12);
        scenario.simulation.solver = SolverKind::event;
        if (seed % 3 == 1) scenario.drag = 0.7;
        if (seed % 6 == 2) scenario.defaults.friction = Friction{0.3};
        if (seed % 12 == 0) scenario.gravity = {0, -1};
        const Summary unwatched = reused.run(build_scene(scenario));
        scenario.simulation.sample_interval = 0.137;
        const Summary watched = Record(scenario).summary;
        CAPTURE(seed);
        CHECK(watched.digest == unwatched.digest);
        CHECK(watched.pressure == unwatched.pressure);
    }
}

TEST_CASE("a cloud that flies apart in open space costs few events") {
    Scenario scenario = mixed_gas(5, 1e9);
    scenario.simulation.sample_interval = 1e8;
    std::get<RandomSpec>(scenario.layouts[0].type).region = {scenario.bounds->min,
                                                             scenario.bounds->max};
    scenario.bounds.reset();
    CHECK(Record(scenario).summary.tally.events < 90 * 400);
}

}  // namespace carom
