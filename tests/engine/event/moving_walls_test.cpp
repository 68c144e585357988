#include <cmath>
#include <string>

#include "carom/engine/totals.hpp"
#include "carom/math/random.hpp"
#include "support/catch.hpp"
#include "support/runs.hpp"
#include "support/scenes.hpp"

namespace carom {
namespace {

using testing::Record;

WallSpec plane_wall(std::string id, Vec3 point, Vec3 normal, int dimensions = 2) {
    return {std::move(id),
            PlaneSpec{VectorSpec::of(point, dimensions), VectorSpec::of(normal, dimensions)}};
}

MotionSpec shaking(Vec3 amplitude, double frequency, double phase_deg = 0, int dimensions = 2) {
    return {.oscillation =
                OscillationSpec{VectorSpec::of(amplitude, dimensions), frequency, phase_deg}};
}

/// A column of dead balls of radius 0.5, which lies on a floor at y = A sin(2 pi t).
Scenario column_on_shaker(double amplitude, int balls, double duration) {
    Scenario scenario{.simulation = {.solver = SolverKind::event, .duration = duration}};
    scenario.gravity = {0, -10};
    scenario.defaults.restitution = 0;
    scenario.walls = {plane_wall("floor", {}, unit_y)};
    scenario.walls[0].motion = shaking({0, amplitude, 0}, 1);
    for (int ball = 0; ball < balls; ++ball)
        scenario.bodies.push_back(
            {.position = {0, 0.5 + ball}, .velocity = {0, 2 * pi * amplitude}});
    return scenario;
}

/// Balls between a piston, which starts at x = 0 with speed 1, and a wall at x = 10.
Scenario row_before_piston(double restitution, int balls, double duration) {
    Scenario scenario{.simulation = {.solver = SolverKind::event, .duration = duration}};
    scenario.defaults.restitution = restitution;
    scenario.walls = {plane_wall("piston", {}, unit_x), plane_wall("end", {10, 0, 0}, -unit_x)};
    scenario.walls[0].motion = MotionSpec{.velocity = {1, 0}};
    for (int ball = 0; ball < balls; ++ball)
        scenario.bodies.push_back({.position = {2 + 2.1 * ball, 0}});
    return scenario;
}

std::string error_of_run(const Scenario& scenario) {
    try {
        const Record run(scenario);
    } catch (const RunError& error) {
        return error.what();
    }
    return "";
}

/// A box of planes about a few balls. The seed picks the dimensions, the materials, gravity and
/// which planes shake. Everything has `drift` on top.
Scenario shaken_box(std::uint64_t seed, Vec3 drift, double duration) {
    Random random(seed);
    const int dimensions = 2 + static_cast<int>(seed % 2);
    const auto vector = [&](Vec3 value) { return VectorSpec::of(value, dimensions); };
    Scenario scenario{
        .simulation = {.solver = SolverKind::event, .sample_interval = 0.1, .duration = duration}};
    scenario.defaults.restitution = seed % 3 == 0 ? 1 : 0.8;
    if (seed % 5 == 0) scenario.defaults.friction = Friction{0.3};
    if (seed % 4 >= 2) scenario.gravity = vector({0, -3, 0});

    const int per_side = seed % 8 >= 4 ? 6 : 2;  // with shells and without
    for (int axis = 0; axis < dimensions; ++axis) {
        for (const double side : {-1.0, 1.0}) {
            Vec3 normal;
            normal[axis] = -side;
            const double half = axis == 2 ? 1 : 0.5 * per_side + 0.5;
            WallSpec wall = plane_wall("", -half * normal, normal, dimensions);
            const double frequency = 1 + random.uniform();
            const double phase = 360 * random.uniform();
            wall.motion =
                side < 0 ? shaking({0.1, 0.15, 0.05}, frequency, phase, dimensions) : MotionSpec{};
            wall.motion->velocity = vector(drift);
            scenario.walls.push_back(wall);
        }
    }
    for (int ball = 0; ball < per_side * per_side; ++ball) {
        const int row = ball / per_side;
        const Vec3 position{ball % per_side - (per_side - 1) / 2.0, row - (per_side - 1) / 2.0, 0};
        Vec3 velocity;
        for (int axis = 0; axis < dimensions; ++axis) velocity[axis] = random.normal();
        scenario.bodies.push_back(
            {.position = vector(position), .velocity = vector(velocity + drift), .radius = 0.25});
    }
    return scenario;
}

TEST_CASE("event: a ball gains twice a piston's speed at each hit") {
    const Record run(row_before_piston(1, 1, 8.9));

    // Hit k finds a room of 7.5 / (2 k - 1), since room times speed is kept.
    REQUIRE(run.log.size() > 40);
    for (std::size_t hit = 0; 2 * hit < run.log.size(); ++hit) {
        const auto odd = static_cast<double>(2 * hit + 1);
        CHECK_THAT(run.log[2 * hit].time, WithinAbs(9 - 7.5 / odd, 1e-12));
        CHECK_THAT(run.log[2 * hit].approach_speed, WithinAbs(odd, 1e-12));
    }
    CHECK_THAT(run.summary.tally.work, WithinRel(run.summary.final.kinetic, 1e-14));
}

TEST_CASE("event: a shaken plane meets a still ball at the exact time, however fast") {
    const double frequency = GENERATE(0.01, 1.0, 1e6);
    const double share = GENERATE(0.001, 0.5, 1 - 1e-9);  // of the amplitude, that is the gap
    Scenario scenario{.simulation = {.duration = 0.5 / frequency}};
    scenario.walls = {plane_wall("plate", {}, unit_y)};
    scenario.walls[0].motion = shaking({0.7, 2, 0}, frequency);
    scenario.bodies = {{.position = {0, 0.5 + 2 * share}}};
    const Record run(scenario);

    const double rate = 2 * pi * frequency;
    REQUIRE(run.log.size() == 1);
    CHECK_THAT(run.log[0].time * rate, WithinAbs(std::asin(share), 1e-10));
    CHECK_THAT(run.bodies[0].velocity.y / rate, WithinAbs(4 * std::sqrt(1 - square(share)), 1e-9));
}

TEST_CASE("event: a shaken plane that just falls short of a ball never meets it") {
    Scenario scenario{.simulation = {.duration = 100}};
    scenario.walls = {plane_wall("plate", {}, unit_y)};
    scenario.walls[0].motion = shaking({0, 2, 0}, 1);
    scenario.bodies = {{.position = {0, 2.5 + 1e-12}}};

    CHECK(Record(scenario).log.empty());
}

TEST_CASE("event: balls ride a gentle shaker, with nothing in the log") {
    const int balls = GENERATE(1, 3);
    Scenario scenario = column_on_shaker(0.2, balls, 1000.1);
    scenario.simulation.sample_interval = 100;
    if (GENERATE(false, true)) scenario.defaults.friction = Friction{0.5};
    const Record run(scenario);

    CHECK(run.log.empty());
    CHECK(run.summary.tally.events < 10);
    CHECK_THAT(run.bodies.back().position.y,
               WithinAbs(balls - 0.5 + 0.2 * std::sin(0.2 * pi), 1e-11));
    CHECK_THAT(run.bodies.back().velocity.y, WithinAbs(0.4 * pi * std::cos(0.2 * pi), 1e-11));
    CHECK_THAT(run.summary.tally.work,
               WithinAbs(run.summary.final.energy() - run.summary.initial.energy(), 1e-10));
}

TEST_CASE("event: balls lift off when the shaker falls away faster than gravity") {
    const int balls = GENERATE(1, 3);
    const double amplitude = 0.5;
    const double rate = 2 * pi;
    const double phase = std::asin(10 / (amplitude * square(rate)));
    const Record run(column_on_shaker(amplitude, balls, 0.5));

    const double flight = 0.5 - phase / rate;
    const double speed = amplitude * rate * std::cos(phase);
    CHECK(run.log.empty());
    for (int ball = 0; ball < balls; ++ball) {
        const double height =
            ball + 0.5 + amplitude * std::sin(phase) + (speed - 5 * flight) * flight;
        CHECK_THAT(run.bodies[ball].position.y, WithinAbs(height, 1e-12));
        CHECK_THAT(run.bodies[ball].velocity.y, WithinAbs(speed - 10 * flight, 1e-12));
    }
}

TEST_CASE("event: a ball that chatters on a shaker comes to ride it in every cycle") {
    Scenario scenario = column_on_shaker(0.27, 1, 50.1);
    scenario.defaults.restitution = 0.4;
    const Record run(scenario);

    CHECK(run.log.size() > 200);
    CHECK(run.log.size() < 1000);
    CHECK(run.summary.tally.hops == 0);
    CHECK_THAT(run.bodies[0].position.y, WithinAbs(0.5 + 0.27 * std::sin(0.2 * pi), 1e-12));
}

TEST_CASE("event: without gravity, a dead ball leaves a shaker at its top speed") {
    Scenario scenario = column_on_shaker(0.5, 2, 1);
    scenario.gravity = {};
    scenario.walls[0].motion->oscillation->phase_deg = -60;
    for (BodySpec& ball : scenario.bodies) ball.velocity = {0, 0};
    const Record run(scenario);

    for (const BodyState& ball : run.bodies) CHECK_THAT(ball.velocity.y, WithinAbs(pi, 1e-12));
    CHECK_THAT(run.bodies[0].position.y, WithinAbs(0.5 + std::sqrt(3) / 4 + pi * 5 / 6, 1e-12));
}

TEST_CASE("event: a falling ball meets a riding one at the exact time") {
    Scenario scenario = column_on_shaker(0.2, 1, 0.7);
    const double time = 0.6;
    const double height = 1.5 + 0.2 * std::sin(2 * pi * time) + 5 * square(time);
    scenario.bodies.push_back({.position = {0, height}});
    const Record run(scenario);

    REQUIRE_FALSE(run.log.empty());
    CHECK_THAT(run.log[0].time, WithinAbs(time, 1e-13));
}

TEST_CASE("event: a riding ball meets a wall that is not a plane at the exact time") {
    Scenario scenario = column_on_shaker(0.2, 1, 2.7);
    scenario.bodies[0].velocity = {1, 0.4 * pi};
    const double time = 2.6;
    const Vec3 there{time, 0.5 + 0.2 * std::sin(2 * pi * time), 0};
    const auto beyond = [&](double distance) {
        return VectorSpec::of(there + distance * unit_x, 2);
    };
    const int type = GENERATE(0, 1, 2);
    if (type == 0)
        scenario.walls.push_back({"", PolylineSpec{{{time + 0.5, -1}, {time + 0.5, 2}}}});
    if (type == 1) scenario.walls.push_back({"", ArcSpec{beyond(-4.5), 5, -60, 60}});
    if (type == 2) scenario.walls.push_back({"", PocketSpec{beyond(3), 3}});
    const Record run(scenario);

    REQUIRE_FALSE(run.log.empty());
    CHECK_THAT(run.log[0].time, WithinAbs(time, 1e-12));
}

TEST_CASE("event: a shaker bears the weight of its riders and the force that shakes them") {
    struct Scales : Observer {
        [[nodiscard]] Interests interests() const override {
            return {.frames = true, .contact_forces = true, .loads = true};
        }
        void on_frame(const Snapshot& state) override {
            const double time = state.time();
            const double gained = 0.4 * pi * (std::cos(2 * pi * time) - 1);
            CHECK_THAT(state.impulse_on_wall(0).y, WithinAbs(-2 * (10 * time + gained), 1e-11));
            const double each = 10 - 0.8 * square(pi) * std::sin(2 * pi * time);
            REQUIRE(state.contact_forces().size() == 2);
            for (const ContactForce& contact : state.contact_forces()) {
                const double expected = contact.kind == CollisionKind::body ? each : -2 * each;
                CHECK_THAT(contact.force.y, WithinAbs(expected, 1e-11));
            }
        }
    } scales;
    Scenario scenario = column_on_shaker(0.2, 2, 2);
    scenario.simulation.sample_interval = 0.3;
    const std::vector<Observer*> observers{&scales};
    Simulation().run(build_scene(scenario), observers);
}

TEST_CASE("event: a scene with one velocity added to every wall and ball is the same scene") {
    const auto seed = GENERATE(range<std::uint64_t>(0, 24));
    CAPTURE(seed);
    const Vec3 drift{3, -7, seed % 2 == 0 ? 0.0 : 2.0};
    const double duration = 1.5;
    const Record still(shaken_box(seed, {}, duration));
    const Record drifting(shaken_box(seed, drift, duration));

    REQUIRE_FALSE(still.log.empty());
    REQUIRE(drifting.log.size() == still.log.size());
    for (std::size_t ball = 0; ball < still.bodies.size(); ++ball) {
        const BodyState& own = still.bodies[ball];
        const BodyState& other = drifting.bodies[ball];
        CHECK(length(other.position - duration * drift - own.position) < 1e-7);
        CHECK(length(other.velocity - drift - own.velocity) < 1e-7);
        CHECK(length(other.spin - own.spin) < 1e-7);
    }
    CHECK_THAT(drifting.summary.tally.lost, WithinAbs(still.summary.tally.lost, 1e-7));
}

TEST_CASE("event: the energy account of a shaken box closes, and no ball leaves it") {
    const auto seed = GENERATE(range<std::uint64_t>(0, 24));
    CAPTURE(seed);
    Scenario scenario = shaken_box(seed, {}, 6);
    if (seed % 7 == 0) scenario.walls[1].temperature = 2;
    const Summary summary = Record(scenario).summary;

    CHECK(summary.tally.work != 0);
    CHECK(std::abs(summary.energy_error - summary.tally.energy_added) <
          1e-12 * (summary.initial.kinetic + summary.tally.supplied));
}

TEST_CASE("event: balls that a piston leaves no room are named") {
    const double restitution = GENERATE(1.0, 0.9, 0.0);
    CAPTURE(restitution);

    CHECK(error_of_run(row_before_piston(restitution, 1, 12))
              .find(R"(body "b0" is crushed between "piston" and "end")") != std::string::npos);
    CHECK(error_of_run(row_before_piston(restitution, 3, 12))
              .find(R"("b0", "b1" and "b2" are crushed between)") != std::string::npos);
    CHECK(error_of_run(row_before_piston(restitution, 1, 8.999)).empty());
}

TEST_CASE("event: a snug ball is crushed by a piston that starts from rest") {
    Scenario scenario = row_before_piston(1, 1, 1);
    scenario.walls[0] = plane_wall("piston", {9, 0, 0}, unit_x);
    scenario.walls[0].motion = shaking(unit_x, 1, 270);
    scenario.bodies[0].position = {9.5, 0};

    CHECK(error_of_run(scenario).find("is crushed") != std::string::npos);
}

TEST_CASE("event: a ball that chatters in a sharp corner of a rising floor is not crushed") {
    CHECK_NOTHROW(Record(scene_in(R"({
        "simulation": {"solver": "event", "duration": 3}, "gravity": [0, -9.81],
        "walls": [{"type": "plane", "point": [4, 0], "normal": [-1, 0]},
                  {"type": "plane", "point": [0, 0], "normal": [0.1, 1],
                   "motion": {"velocity": [0, 0.3]}}],
        "bodies": [{"position": [3, 1], "radius": 0.2, "restitution": 0, "friction": 0.3}]})")));
}

TEST_CASE("event: a ball never comes to lie on a hot floor") {
    const Record run(scene_in(R"({
        "simulation": {"solver": "event", "duration": 2000, "sample_interval": 100},
        "gravity": [0, -1],
        "walls": [{"type": "plane", "point": [0, 0], "normal": [0, 1], "temperature": 0.02}],
        "bodies": [{"position": [0, 0.5], "restitution": 0}]})"));

    // It comes back as fast as it left, and the flux-weighted mean of v^2 is 2 T / m.
    double sum = 0;
    for (const Collision& row : run.log) sum += square(row.approach_speed);
    CHECK_THAT(sum / static_cast<double>(run.log.size()), WithinRel(0.04, 0.05));
    CHECK(run.log.back().time > 1998);
}

}  // namespace
}  // namespace carom
