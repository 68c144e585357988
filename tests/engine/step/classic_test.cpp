#include "engine/step/scenes.hpp"

namespace carom::testing {

TEST_CASE("the classic mode is late, pushes by mass, and tunnels") {
    Scenario scenario = in_space(0.75);
    scenario.simulation.timestep = 0.25;
    scenario.simulation.continuous = false;
    scenario.defaults.shape = GENERATE(Shape{shapes::Sphere{0.5}}, box(1, 1));
    scenario.bodies = {{.position = {-1.6, 0}, .velocity = {1, 0}},
                       {.position = {0, 0}, .mass = 2.0}};
    const Record run(scenario);
    CHECK(is_near({run.bodies[0].position.x, run.bodies[1].position.x}, {-0.95, 0.05}, 1e-9));
    CHECK(is_near({run.bodies[0].velocity.x, run.bodies[1].velocity.x}, {-1.0 / 3, 2.0 / 3}, 1e-9));

    scenario.bodies[0].velocity = {20, 0};
    CHECK(Record(scenario).log.empty());
}

TEST_CASE("in the classic mode, what the cap leaves waits for the next step") {
    Scenario scenario = in_space(4);
    scenario.simulation.continuous = false;
    scenario.simulation.impact = ImpactLaw::sequential;
    scenario.simulation.max_iterations = 1;
    for (const double x : {2.997, 1.998, 0.999, 0.0})
        scenario.bodies.push_back({.position = {x, 0}});
    scenario.bodies.push_back({.position = {-2.005, 0}, .velocity = {1, 0}});
    const Record run(scenario);
    CHECK(is_near(run.bodies[0].velocity, {1, 0}, 1e-12));
    CHECK(run.summary.tally.capped_impacts > 0);
    CHECK(run.summary.tally.lost == 0);
}

TEST_CASE("the classic mode comes to rest under gravity") {
    Scenario scenario = on_floor(2, until_rest, 0.3, 0.5);
    scenario.simulation.continuous = false;
    scenario.defaults.shape = box(1, 1);
    scenario.bodies = {{.position = {0, 0.7}}, {.position = {0.1, 1.9}}};
    const Record run(scenario);
    CHECK(run.summary.time < 10);
    CHECK_THAT(run.bodies[1].position.y, WithinAbs(1.5, 0.01));
}

}  // namespace carom::testing
