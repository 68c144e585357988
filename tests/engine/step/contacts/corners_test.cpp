#include "engine/step/scenes.hpp"

namespace carom::testing {

TEST_CASE("corners collide only if one is headed into the other") {
    struct Case {
        std::vector<Vec3> places;
        Vec3 velocity;
        std::size_t leaver;
    };
    const int dimensions = GENERATE(2, 3);
    const Case given =
        GENERATE(Case{{{-2, 0}, {0, 1}}, {1, 0}, 0},                          // past a corner
                 Case{{{-2, 0}, {0, 0}, {0, -1}, {0, 1}}, {1, 0}, 1},         // through a wall
                 Case{{{-2, 0}, {0, 0}, {1, 0}, {0, 1}, {1, 1}}, {1, 0}, 2},  // along a double row
                 Case{{{-2, -2}, {0, 0}, {1, 1}}, {1, 1}, 2});                // corner into corner
    Scenario scenario = in_space(3);
    scenario.defaults.shape = box(1, 1, dimensions == 3 ? 1 : 0);
    for (const Vec3 place : given.places)
        scenario.bodies.push_back({.position = VectorSpec::of(place, dimensions)});
    scenario.bodies[0].velocity = VectorSpec::of(given.velocity, dimensions);
    const Record run(scenario);
    for (std::size_t body = 0; body < given.places.size(); ++body)
        CHECK(is_near(run.bodies[body].velocity, body == given.leaver ? given.velocity : Vec3{},
                      1e-9));
}

TEST_CASE("a box slides over flush tiles without a bump") {
    Scenario scenario = on_floor(2, 2, 0, 0);
    scenario.bodies = {{.position = {0, 1.5}, .velocity = {3, 0}, .shape = box(1, 1)}};
    for (const double x : {0, 2, 4, 6})
        scenario.bodies.push_back({.position = {x, 0.5}, .shape = box(2, 1), .is_static = true});
    const Record run(scenario);
    CHECK(is_near(run.bodies[0].position, {6, 1.5}, 1e-6));
    CHECK(is_near(run.bodies[0].velocity, {3, 0}, 1e-6));
}

TEST_CASE("a pulse passes under the upper storey of a stack") {
    Scenario scenario = on_floor(2, 1.1, 1, 0);
    scenario.defaults.shape = box(1, 1);
    scenario.bodies = {{.position = {-2, 0.5}, .velocity = {1, 0}},
                       {.position = {0, 0.5}},
                       {.position = {1, 0.5}},
                       {.position = {0, 1.5}},
                       {.position = {1, 1.5}}};
    const Record run(scenario);
    for (int body = 0; body < 5; ++body)
        CHECK_THAT(run.bodies[body].velocity.x, WithinAbs(body == 2 ? 1 : 0, 1e-3));

    scenario.simulation.duration = 0.9;
    CHECK(Record(scenario).log.size() == 5);  // one for what each stands on
}

}  // namespace carom::testing
