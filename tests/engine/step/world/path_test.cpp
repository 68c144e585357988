#include "engine/step/scenes.hpp"

namespace carom::testing {

TEST_CASE("free flight under drag is exact at any timestep, and drag's work is accounted") {
    Scenario scenario = in_space(2.5);
    scenario.simulation.timestep = 0.7;
    scenario.gravity = {0, -g};
    scenario.drag = 0.5;
    scenario.bodies = {{.position = {0, 0}, .velocity = {3, 0}, .shape = box(1, 2)}};
    const Record run(scenario);
    const double coast = (1 - std::exp(-1.25)) / 0.5;
    CHECK(is_near(run.bodies[0].position, {3 * coast, -g * (2.5 - coast) / 0.5}, 1e-11));
    CHECK(run.summary.tally.lost > 100);
    CHECK_THAT(run.summary.energy_error, WithinAbs(0, 1e-11));
}

TEST_CASE("drag and rest_speed end a run on time, and stop the spin too") {
    Scenario scenario = in_space(until_rest);
    scenario.simulation.rest_speed = 0.1;
    scenario.drag = 2;
    const Shape shape = GENERATE(box(1, 1), Shape{shapes::Sphere{0.5}});
    scenario.bodies = {
        {.position = {0, 0}, .velocity = {1, 0}, .spin = VectorSpec(3), .shape = shape}};
    const Record run(scenario);
    CHECK_THAT(run.summary.time, WithinRel(std::log(10) / 2, 1e-9));
    CHECK(is_near(run.bodies[0].position, {0.45, 0}, 1e-9));
    CHECK(run.bodies[0].spin == Vec3{});
}

TEST_CASE("boxes meet across a periodic edge, and a pocket logs the momentum that it takes") {
    Scenario scenario = in_space(6);
    scenario.defaults = {.shape = box(1, 1), .mass = 3.0};
    scenario.bounds = {{0, 0}, {10, 10}, {true}};
    scenario.walls = {{.type = PocketSpec{{5, 5}, 1.0}}};
    scenario.bodies = {{.position = {1, 5}, .velocity = {-1, 0}}, {.position = {8.5, 5}}};
    const Record run(scenario);
    REQUIRE(run.log.size() == 2);
    CHECK_THAT(run.log[0].time, WithinRel(1.5, 1e-9));
    CHECK(run.log[1].kind == CollisionKind::pocket);
    CHECK_THAT(run.log[1].time, WithinRel(4, 1e-9));
    CHECK_THAT(run.log[1].impulse, WithinRel(3, 1e-9));
    CHECK_THAT(run.summary.tally.work, WithinRel(-1.5, 1e-9));

    scenario.simulation.max_collisions = 1;
    CHECK(Record(scenario).log.size() == 1);
}

}  // namespace carom::testing
