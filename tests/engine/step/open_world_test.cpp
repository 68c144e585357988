#include "engine/step/scenes.hpp"

/// Scenes that bodies or heat enter and leave, and materials that pass through each other.
namespace carom::testing {

TEST_CASE("a sink takes a box when its centre crosses, with the energy that it had") {
    const bool is_continuous = GENERATE(true, false);
    Scenario scenario = in_space(2);
    scenario.simulation.continuous = is_continuous;
    scenario.walls = {{.id = "out", .type = SinkSpec{{3, 0}, {-1, 0}}}};
    scenario.bodies = {{.position = {0, 0}, .velocity = {2, 0}, .shape = box(1, 1)},
                       {.position = {0, 2}, .velocity = {1.49, 0}, .shape = box(1, 1)}};
    const Record run(scenario);

    REQUIRE(run.log.size() == 1);
    CHECK_THAT(run.log[0].time,
               WithinAbs(1.5, is_continuous ? 1e-9 : 1.01 * scenario.simulation.timestep));
    CHECK(run.bodies[0].motion == Motion::pocketed);
    CHECK(run.bodies[1].motion == Motion::moving);
    CHECK_THAT(run.summary.tally.work, WithinAbs(-2, 1e-12));
}

TEST_CASE("a belt carries every box from a source to a sink") {
    Scenario scenario = on_floor(2, 8, 0, 0.5);
    scenario.walls[0].surface_velocity = {2, 0};
    scenario.walls.push_back({.type = SinkSpec{{4, 0}, {-1, 0}}});
    scenario.layouts = {{.type = SourceSpec{.count = 10, .rate = 2, .position = {0, 0.1}},
                         .body = {.shape = box(0.4, 0.2)}}};
    const Record run(scenario);

    // Each box slips for 0.4, in which it falls behind the belt by 0.4, and friction takes 2.
    std::vector<Collision> taken = run.log;
    std::erase_if(taken, [](const Collision& row) { return row.kind != CollisionKind::pocket; });
    REQUIRE(taken.size() == 10);
    for (std::size_t index = 0; index < taken.size(); ++index)
        CHECK_THAT(taken[index].time, WithinAbs(0.5 * static_cast<double>(index) + 2.2, 1e-4));
    CHECK_THAT(run.summary.tally.lost, WithinRel(10 * 2.0, 1e-4));
}

TEST_CASE("balls leave a thermal wall with a mean energy of 3/2 of its temperature in 2D") {
    constexpr double temperature = 2;
    constexpr int count = 2000;
    const Algorithm algorithm = GENERATE(Algorithm::chosen, Algorithm::substeps);
    Scenario scenario = in_space(0.002);
    scenario.walls = {{.type = PlaneSpec{{0, 0}, {0, 1}}, .temperature = temperature}};
    for (int index = 0; index < count; ++index)
        scenario.bodies.push_back({.position = {3.0 * index, 0.501}, .velocity = {0, -1}});
    const Stepped run(scenario, algorithm);

    // The energies have a gamma distribution of shape 3/2.
    const double standard_error = temperature * std::sqrt(1.5 / count);
    CHECK(run.log.size() == count);
    CHECK_THAT(run.tally.work / count + 0.5, WithinAbs(1.5 * temperature, 4 * standard_error));
    CHECK_THAT(run.error, WithinAbs(0, 1e-9));
}

TEST_CASE("a box falls through a shelf that it does not collide with, and another stays on it") {
    const Algorithm algorithm = GENERATE(Algorithm::chosen, Algorithm::substeps);
    Scenario scenario = on_floor(2, 2, 0, 0.5);
    scenario.pairs = {{.between = {"sand", "sieve"}, .collide = false}};
    scenario.walls.push_back({.type = PolylineSpec{{{-5, 2}, {5, 2}}}, .material = "sieve"});
    scenario.bodies = {{.position = {-1, 3}, .shape = box(1, 1), .material = std::string("sand")},
                       {.position = {1, 3}, .shape = box(1, 1)}};
    const Stepped run(scenario, algorithm);

    CHECK(is_near(run.bodies[0].position, {-1, 0.5}, 5e-3));
    CHECK(is_near(run.bodies[1].position, {1, 2.5}, 5e-3));
}

}  // namespace carom::testing
