#include "engine/step/scenes.hpp"

namespace carom::testing {

TEST_CASE("blocks count the digits of pi, in space and on a smooth floor") {
    const bool has_floor = GENERATE(false, true);
    Scenario scenario = has_floor ? on_floor(2, 20, 1, 0) : in_space(20);
    scenario.simulation.timestep = has_floor ? 0.01 : 1;
    scenario.defaults.shape = box(1, 1);
    scenario.walls.push_back({.type = PlaneSpec{{0, 0}, {1, 0}}});
    scenario.bodies = {{.position = {2, 0.5}},
                       {.position = {5, 0.5}, .velocity = {-1, 0}, .mass = 1e4}};
    CHECK(Record(scenario).log.size() == (has_floor ? 316 : 314));  // each rests on the floor once
}

TEST_CASE("an elastic row on a floor passes a pulse, however long it is") {
    const int count = GENERATE(2, 3, 24, 25, 26, 64, 200);
    const Algorithm algorithm = GENERATE(Algorithm::chosen, Algorithm::substeps);
    Scenario scenario = on_floor(2, 0.7, 1, 0);
    scenario.defaults.shape = box(1, 1);
    scenario.bodies = {{.position = {-2.003, 0.5}, .velocity = {2, 0}}};
    for (int place = 0; place < count; ++place)
        scenario.bodies.push_back({.position = {place + 0.0, 0.5}});
    const Stepped run(scenario, algorithm);

    CAPTURE(count, algorithm);
    const double tolerance = algorithm == Algorithm::chosen ? 1e-7 : 0.02;
    for (int body = 0; body <= count; ++body)
        REQUIRE_THAT(run.bodies[body].velocity.x, WithinAbs(body == count ? 2 : 0, tolerance));
}

TEST_CASE("a lossy row on a floor ends as a row of free balls does") {
    const int count = GENERATE(2, 10, 30);
    Scenario free = in_space(0.6);
    free.simulation.solver = SolverKind::event;
    free.defaults.restitution = 0.95;
    free.bodies = {{.position = {-2, 0.5}, .velocity = {2, 0}}};
    for (int place = 0; place < count; ++place)
        free.bodies.push_back({.position = {place + 0.0, 0.5}});
    Scenario resting = on_floor(2, 0.6, 0.95, 0);
    resting.defaults.shape = box(1, 1);
    resting.bodies = free.bodies;

    const Record want(free);
    const Record got(resting);
    for (int body = 0; body <= count; ++body)
        REQUIRE(is_near(got.bodies[body].velocity, want.bodies[body].velocity, 1e-5));
}

TEST_CASE("a snug piston takes an off-centre hit elastically") {
    Scenario scenario = in_space(2);
    scenario.bounds = {{0, 0}, {6, 20}};
    scenario.bodies = {{.position = {3, 5}, .shape = box(6, 1), .mass = 2.0},
                       {.position = {1, 3}, .velocity = {0, 1}}};
    const Record run(scenario);
    CHECK(is_near(run.bodies[0].velocity, {0, 2.0 / 3}, 1e-7));
    CHECK(run.summary.tally.capped_impacts == 0);
}

TEST_CASE("a blow to a stack of cubes has one outcome, in any order of the bodies") {
    const double restitution = GENERATE(0.0, 0.5, 1.0);
    Scenario scenario = on_floor(3, 0.01, restitution, 0.5);
    scenario.defaults.shape = box(1, 1, 1);
    scenario.bodies = {{.position = {0, 0, 0.5}},
                       {.position = {0, 0, 1.5}},
                       {.position = {1, 0, 0.5}},
                       {.position = {1, 0, 1.5}, .velocity = {0, 2, -1}}};
    const Record forward(scenario);
    std::ranges::reverse(scenario.bodies);
    const Record backward(scenario);
    for (int body = 0; body < 4; ++body)
        REQUIRE(is_near(forward.bodies[body].velocity, backward.bodies[3 - body].velocity, 1e-3));
}

TEST_CASE("a gas of boxes keeps its energy") {
    Scenario scenario = in_space(1000);
    scenario.simulation.max_collisions = 1000;
    scenario.bounds = {{0, 0}, {16, 16}};
    scenario.layouts = {{LatticeSpec{.cells = {8, 8}, .temperature = 1.0}, {.shape = box(1, 0.6)}}};
    const Summary summary = Record(scenario).summary;
    CHECK_THAT(summary.final.energy(), WithinRel(summary.initial.energy(), 1e-5));
}

}  // namespace carom::testing
