#include "engine/step/scenes.hpp"

namespace carom::testing {

TEST_CASE("a landing rebounds just above the speed of lasting contact, and not just below") {
    const double timestep = GENERATE(0.01, 0.001);
    const double share = GENERATE(0.95, 1.05);
    const double speed = share * g * timestep;
    Scenario scenario = on_floor(2, speed / g * 1.4, 0.9, 0);
    scenario.simulation.timestep = timestep;
    const double radius = 5000 * timestep * timestep;  // so that the fall is the same share of it
    scenario.bodies = {{.position = {0, radius + speed * speed / (2 * g)}, .radius = radius}};
    const Record run(scenario);
    CAPTURE(timestep, share);
    CHECK_THAT(run.bodies[0].velocity.y, WithinAbs(share > 1 ? 0.5 * speed : 0, 1e-6));
    CHECK_THAT(run.summary.energy_error, WithinAbs(0, 1e-9));
}

TEST_CASE("a contact that nothing presses is an impact however slow") {
    Scenario scenario = on_floor(2, 2, 0.9, 0);
    scenario.walls.push_back({.type = PlaneSpec{{0.501, 0}, {-1, 0}}});
    scenario.bodies = {{.position = {0, 0.5}, .velocity = {0.001, 0}}};
    CHECK(is_near(Record(scenario).bodies[0].velocity, {-0.0009, 0}, 1e-10));
}

TEST_CASE("a resting box that is set moving into the floor bounces") {
    Scenario scenario = on_floor(2, 0.11, 0.5, 0);
    scenario.bodies = {{.id = "box", .position = {0, 0.5}, .shape = box(1, 1)}};
    scenario.actions = {{SetSpec{.body = "box", .velocity = {0, -4}}, 0.1}};
    CHECK(is_near(Record(scenario).bodies[0].velocity, {0, 2 - g * 0.01}, 1e-7));
}

TEST_CASE("a rounded end that meets a side between its corners is an impact") {
    // The nearest point and the corner of the manifold differ by less than a query's error.
    Scenario scenario = in_space(0.06);
    scenario.simulation.timestep = 0.005;
    const double lean = GENERATE(range(0, 40));
    scenario.bodies = {{.position = {0, 0},
                        .shape = Shape{shapes::TaperedCapsule{0.2, 0.3, 0.6}},
                        .angle_deg = lean},
                       {.position = {0.1, 0.9},
                        .velocity = {0, -10},
                        .shape = Shape{shapes::Capsule{0.15, 0.6}},
                        .angle_deg = 80.0}};
    const Summary summary = Record(scenario).summary;
    CHECK(summary.tally.collisions > 0);
    CHECK_THAT(summary.final.energy(), WithinRel(50, 1e-9));
}

}  // namespace carom::testing
