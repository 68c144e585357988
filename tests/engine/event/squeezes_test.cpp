#include "carom/math/random.hpp"
#include "support/catch.hpp"
#include "support/runs.hpp"

namespace carom {
namespace {

using testing::Record;

constexpr double ball_radius = 0.028575;
constexpr double ball_mass = 0.170097;
constexpr double young_modulus = 5.84e9;
constexpr double effective_modulus = young_modulus / (2 * (1 - 0.34 * 0.34));

/// Pool balls in open space along x, `gap` apart; the first comes at the second.
Scenario elastic_row(int count, double gap, double speed, double duration = 0.01) {
    Scenario scenario;
    scenario.simulation = {.impact = ImpactLaw::hertz, .duration = duration};
    scenario.defaults = {.radius = ball_radius, .mass = ball_mass, .young_modulus = young_modulus};
    for (int i = 0; i < count; ++i)
        scenario.bodies.push_back({.position = {i * (2 * ball_radius + gap), 0, 0}});
    scenario.bodies[0].velocity = {speed, 0, 0};
    return scenario;
}

/// The slow twin: elastic pool balls in tiny even steps, every pair against every other.
void integrate_plainly(std::vector<BodyState>& balls, double friction, double duration) {
    constexpr int steps = 16000;
    const double step = duration / steps;
    const double stiffness = 4 * effective_modulus * std::sqrt(ball_radius / 2) / 3;
    const auto press = [&](BodyState& a, BodyState& b) {
        const double distance = length(b.position - a.position);
        if (distance >= 2 * ball_radius) return;
        const Vec3 normal = (b.position - a.position) / distance;
        const Vec3 arm = distance / 2 * normal;
        const double push =
            step * stiffness * std::pow(2 * ball_radius - distance, 1.5) / ball_mass;
        const Vec3 slip = tangential(a.velocity - b.velocity, normal) + cross(a.spin + b.spin, arm);
        const Vec3 kick = push * normal + std::min(friction * push, length(slip) / 7) * unit(slip);
        const Vec3 turn = 2.5 / square(ball_radius) * cross(arm, kick);
        a.velocity -= kick;
        b.velocity += kick;
        a.spin -= turn;
        b.spin -= turn;
    };
    for (int done = 0; done < steps; ++done) {
        for (BodyState& ball : balls) ball.position += step / 2 * ball.velocity;
        for (std::size_t b = 0; b < balls.size(); ++b) {
            for (std::size_t a = 0; a < b; ++a) press(balls[a], balls[b]);
        }
        for (BodyState& ball : balls) ball.position += step / 2 * ball.velocity;
    }
}

}  // namespace

TEST_CASE("a lone pair touches for as long as Hertz says, and is one row of the log") {
    const double speed = GENERATE(0.1, 10.0);
    const Record run(elastic_row(2, 1e-4, speed));
    const double time = 2.868 * std::pow(square(ball_mass / 2) /
                                             (ball_radius / 2 * square(effective_modulus) * speed),
                                         0.2);
    // Meanwhile the striker moves at half the speed, on average.
    CHECK_THAT(run.bodies[0].position.x + run.bodies[0].velocity.x * (1e-4 / speed - 0.01) - 1e-4,
               WithinRel(speed / 2 * time, 2e-3));
    CHECK_THAT(run.bodies[1].velocity.x, WithinRel(speed, 1e-4));
    REQUIRE(run.log.size() == 1);
    CHECK_THAT(run.log[0].time, WithinRel(1e-4 / speed, 1e-9));
    CHECK_THAT(run.log[0].impulse, WithinRel(ball_mass * speed, 1e-4));
    CHECK_THAT(run.log[0].approach_speed, WithinRel(speed, 1e-12));
}

TEST_CASE("a squeeze has the restitution of its materials, by number or by curve") {
    Scenario scenario = elastic_row(2, 1e-4, 2);
    const Restitution curve(RestitutionCurve{{1, 3}, {1, 0.8}});
    set_restitution(scenario.defaults, GENERATE(false, true) ? curve : 0.9);
    const Record run(scenario);
    CHECK_THAT(run.bodies[1].velocity.x - run.bodies[0].velocity.x, WithinRel(1.8, 5e-4));
    CHECK_THAT(run.summary.tally.lost, WithinRel(0.19 * ball_mass, 3e-3));
}

TEST_CASE("a cluster with any gaps moves as its plain twin does") {
    const double friction = GENERATE(0.0, 0.06);
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        Random random(seed);
        Scenario scenario = elastic_row(1, 0, 10, 0.001);
        scenario.defaults.friction = Friction{friction};
        const double pitch = 2 * ball_radius + std::pow(10, random.uniform(-7, -3));
        scenario.bodies[0].position = {-pitch, random.uniform(-0.01, 0.01), 0};
        for (const Vec3 place :
             {Vec3{}, direction_degrees(30), direction_degrees(-30), std::sqrt(3) * unit_x})
            scenario.bodies.push_back({.position = pitch * place});
        const Scene scene = build_scene(scenario);
        std::vector<BodyState> twin;
        for (BodyIndex ball = 0; ball < scene.body_count(); ++ball)
            twin.push_back(scene.initial_state(ball));
        integrate_plainly(twin, friction, 0.001);

        const Record run(scene);
        CAPTURE(friction, seed);
        for (std::size_t i = 0; i < twin.size(); ++i)
            REQUIRE(length(run.bodies[i].velocity - twin[i].velocity) < 2e-3);
        REQUIRE(std::ranges::is_sorted(run.log, {}, &Collision::time));
    }
}

TEST_CASE("looking into a squeeze changes no bit, and finds its energy in the springs") {
    Scenario scenario = elastic_row(4, 1e-5, 10, 0.002);
    scenario.defaults.restitution = 0.9;
    scenario.defaults.friction = Friction{0.1};
    scenario.bodies[0].spin = {0, 50, 100};
    const Record seldom(scenario);
    scenario.simulation.sample_interval = 3e-6;  // the verifier audits each frame
    CHECK(Record(scenario).summary.digest == seldom.summary.digest);

    scenario.simulation.duration = 1.3e-4;
    const Record midway(scenario);
    CHECK(midway.summary.final.potential > 0.3 * midway.summary.initial.kinetic);
    CHECK(!midway.log.empty());
}

TEST_CASE("a jammed row of elastic balls just squeezes") {
    Scenario scenario = elastic_row(3, 0, 1, 0.02);
    scenario.bounds = {{-ball_radius, -1, -1}, {5 * ball_radius, 1, 1}};
    const Summary summary = Record(scenario).summary;
    CHECK(summary.tally.capped_impacts == 0);
    CHECK_THAT(summary.final.energy(), WithinRel(ball_mass / 2, 1e-3));
}

TEST_CASE("an overlap that was typed does not push, but one that is kept does") {
    Scenario scenario = elastic_row(2, -1e-4, 0);
    CHECK(Record(scenario).bodies[1].velocity == Vec3{});
    scenario.simulation.overlaps = OverlapPolicy::keep;
    const double energy =
        8 * effective_modulus * std::sqrt(ball_radius / 2) * std::pow(1e-4, 2.5) / 15;
    CHECK_THAT(Record(scenario).bodies[1].velocity.x,
               WithinRel(std::sqrt(energy / ball_mass), 1e-3));
}

TEST_CASE("an action reaches a ball in the middle of a squeeze") {
    Scenario scenario = elastic_row(2, 0, 10);
    scenario.actions = {{SetSpec{.body = "b0", .position = {0, 1, 0}}, 1e-4}};
    const Record moved(scenario);
    CHECK(moved.bodies[0].position.y == 1);
    CHECK(moved.summary.tally.lost > 0.1 * moved.summary.initial.kinetic);

    scenario.actions = {{ScaleSpeedSpec{1}, 1e-4}};
    CHECK_THAT(Record(scenario).bodies[1].velocity.x, WithinRel(10.0, 1e-3));
}

TEST_CASE("a dense periodic gas of soft balls, whose squeezes merge, keeps its energy") {
    Scenario scenario;
    scenario.simulation = {.impact = ImpactLaw::hertz, .sample_interval = 0.1, .duration = 3};
    scenario.bounds = {{0, 0}, {8.6, 8.6}, {true}};
    scenario.defaults.young_modulus = 1e5;
    scenario.layouts = {{LatticeSpec{.cells = {8}, .temperature = 1}}};
    const Summary summary = Record(scenario).summary;
    CHECK(summary.tally.collisions > 1000);
    CHECK_THAT(summary.final.energy(), WithinRel(summary.initial.energy(), 1e-3));
}

TEST_CASE("a ball that rests on a static one sinks until the spring carries its weight") {
    Scenario scenario = elastic_row(2, 0, 0, 0.2);
    scenario.gravity = {-9.81, 0, 0};
    scenario.bodies[0].is_static = true;
    scenario.defaults.restitution = 0.9;
    const double stiffness = 4 * effective_modulus * std::sqrt(ball_radius / 2) / 3;
    const double force =
        stiffness * std::pow(2 * ball_radius - Record(scenario).bodies[1].position.x, 1.5);
    // It may stop anywhere between the curves of loading and of unloading.
    CHECK(force >= 0.999 * ball_mass * 9.81);
    CHECK(0.81 * force <= 1.001 * ball_mass * 9.81);
}

}  // namespace carom
