#include "engine/step/scenes.hpp"

namespace carom::testing {

TEST_CASE("a box at rest sleeps, unless sleep is turned off") {
    const bool sleep = GENERATE(true, false);
    Scenario scenario = on_floor(2, 2, 0, 0.5);
    scenario.simulation.sleep = sleep;
    scenario.bodies = {{.position = {0, 0.5}, .shape = box(1, 1)}};
    CHECK(Record(scenario).bodies[0].motion == (sleep ? Motion::resting : Motion::moving));

    scenario.simulation.duration = until_rest;
    CHECK(Record(scenario).summary.stopped == Stop::rest);
}

TEST_CASE("sleep does not freeze a disc at the top of a very gentle slope") {
    const Algorithm algorithm = GENERATE(Algorithm::chosen, Algorithm::substeps);
    const double slope = algorithm == Algorithm::chosen ? 1e-6 : 3e-4;
    const double acceleration = 2 * g * slope / 3;
    Scenario scenario = on_floor(2, 3, 0, 0.6);
    scenario.gravity = {-g * slope, -g};
    scenario.bodies = {{.position = {0, 0.5},
                        .velocity = {acceleration, 0},
                        .spin = VectorSpec(-2 * acceleration)}};
    CHECK_THAT(Stepped(scenario, algorithm).bodies[0].velocity.x,
               WithinRel(-2 * acceleration, 0.01));
}

TEST_CASE("a cradle that sleeps on a floor passes the pulse") {
    Scenario scenario = on_floor(2, 5, 1, 0);
    scenario.bodies = {{.position = {-4, 0.5}, .velocity = {1, 0}}};
    scenario.layouts = {{RowSpec{4, {0, 0.5}}}};
    const Record run(scenario);
    for (int body = 0; body < 5; ++body)
        CHECK_THAT(run.bodies[body].velocity.x, WithinAbs(body == 4 ? 1 : 0, 1e-8));
}

TEST_CASE("a stack wakes when its support is moved") {
    Scenario scenario = on_floor(2, 4, 0, 0);
    scenario.defaults.shape = box(1, 1);
    scenario.bodies = {{.id = "low", .position = {0, 0.5}}, {.position = {0, 1.5}}};
    scenario.actions = {{SetSpec{.body = "low", .position = {5, 0.5}}, 2.005}};
    const Collision landing = Record(scenario).log.back();
    CHECK((landing.a == 1 && landing.kind == CollisionKind::wall));
    CHECK_THAT(landing.time, WithinAbs(2.005 + std::sqrt(2 / g), 1e-6));
}

TEST_CASE("a pour comes to rest") {
    const Summary summary = Record(pour(3, 2, until_rest)).summary;
    CHECK(summary.tally.max_overlap < 0.007);  // 1% of the smallest width
    CHECK(summary.time < 60);
}

TEST_CASE("a run to rest brakes only what nothing else would stop, and counts it") {
    const double length = GENERATE(0.0, 0.001);
    Scenario scenario = on_floor(3, until_rest, 0, 0.5);
    scenario.defaults.spinning_friction = length;
    scenario.bodies = {{.position = {0, 0, 0.5}, .spin = {0, 0, 3}}};  // which takes 30 to stop
    const Summary summary = Record(scenario).summary;
    CHECK(summary.tally.braked_bodies == (length == 0 ? 1 : 0));
    CHECK_THAT(summary.tally.lost, WithinRel(0.45, 1e-6));
    if (length > 0) CHECK_THAT(summary.time, WithinAbs(30.5, 0.5));
}

TEST_CASE("the brake spares a slow ball that is on its way to a wall") {
    Scenario scenario = on_floor(2, until_rest, 0, 0);
    scenario.walls.push_back({.type = PlaneSpec{{1, 0}, {-1, 0}}});
    scenario.bodies = {{.position = {0, 0.5}, .velocity = {0.01, 0}}};
    const Record run(scenario);
    CHECK(is_near(run.bodies[0].position, {0.5, 0.5}, 1e-9));
    CHECK(run.summary.tally.braked_bodies == 0);
}

}  // namespace carom::testing
