#include "engine/step/scenes.hpp"

namespace carom::testing {

TEST_CASE("a stack stands where it was built, and the floor bears its weight, at any height") {
    const int dimensions = GENERATE(2, 3);
    const int count = GENERATE(2, 17, 25, 60, 200);
    const Vec3 up = dimensions == 2 ? unit_y : unit_z;
    Scenario scenario = on_floor(dimensions, 1, 0.2, 0.5);
    scenario.defaults.shape = box(1, 1, dimensions == 3 ? 1 : 0);
    for (int level = 0; level < count; ++level)
        scenario.bodies.push_back({.position = VectorSpec::of((level + 0.5) * up, dimensions)});
    const Stepped run(scenario, Algorithm::chosen);

    CAPTURE(dimensions, count);
    CHECK(is_near(run.bodies.back().position, (count - 0.5) * up, 1e-6));
    CHECK(run.bodies.back().motion == Motion::resting);
    CHECK(is_near(run.solver->impulse_on_wall(0), -count * g * up, 1e-5 * count));
}

TEST_CASE("a harmonic overhang stands just within its limit, and falls just past it") {
    const int count = GENERATE(6, 30);
    const double share = GENERATE(0.99, 1.01);
    Scenario scenario = on_floor(2, 4, 0, 0.6);
    scenario.walls.clear();
    scenario.defaults.shape = box(1, 0.1);
    scenario.bodies = {{.position = {-0.5, -0.05}, .is_static = true}};
    double x = -0.5;
    for (int level = 0; level < count; ++level) {
        x += share / (2 * (count - level));
        scenario.bodies.push_back({.position = {x, 0.1 * level + 0.05}});
    }
    CAPTURE(count, share);
    const double sag = 0.1 * count - 0.05 - Record(scenario).bodies.back().position.y;
    CHECK((share < 1 ? std::abs(sag) < 1e-6 : sag > 0.1));
}

TEST_CASE("a pyramid on a slope holds just below its friction, and slides as one just above") {
    const int rows = GENERATE(1, 3, 7, 12);
    const double share = GENERATE(0.998, 1.002);
    const double angle = std::atan(0.3 * share);
    Scenario scenario = on_floor(2, 1, 0, 0.9);
    scenario.gravity = {g * std::sin(angle), -g * std::cos(angle)};
    scenario.walls[0].friction = Friction{0.3};
    add_pyramid(scenario, rows);
    const double acceleration = std::max(0.0, g * (std::sin(angle) - 0.3 * std::cos(angle)));
    CAPTURE(rows, share);
    CHECK_THAT(Record(scenario).bodies[0].position.x, WithinAbs(acceleration / 2, 1e-5));
}

TEST_CASE("a dropped stack stands at any scale, place and mass") {
    const auto [scale, origin, heavy] = GENERATE(
        table<double, double, double>({{1e-6, 0, 1}, {1e6, 0, 1}, {1, 1e8, 1}, {1, 0, 1e6}}));
    Scenario scenario = on_floor(2, 3 * std::sqrt(scale), 0, 0.5);
    scenario.simulation.timestep = 0.01 * std::sqrt(scale);
    scenario.simulation.sample_interval = std::sqrt(scale);
    scenario.defaults.shape = box(scale, scale);
    for (int level = 0; level < 3; ++level)
        scenario.bodies.push_back(
            {.position = {origin, (1.2 * level + 0.7) * scale}, .mass = level == 2 ? heavy : 1});
    CAPTURE(scale, origin, heavy);
    CHECK_THAT(Record(scenario).bodies[2].position.y / scale, WithinAbs(2.5, 1e-4));
}

TEST_CASE("a box at rest shows its weight, friction included") {
    const Algorithm algorithm = GENERATE(Algorithm::chosen, Algorithm::substeps);
    Scenario scenario = on_floor(3, GENERATE(0.2, 3.0), 0, 0.5);  // awake, and asleep
    scenario.gravity = {2, 1, -g};
    scenario.bodies = {{.position = {0, 0, 0.5}, .shape = box(1, 1, 1), .mass = 3.0}};
    const Stepped run(scenario, algorithm);
    const std::vector<ContactForce> forces = run.solver->contact_forces();
    const double tolerance = algorithm == Algorithm::chosen ? 1e-6 : 1e-2;
    REQUIRE(forces.size() == 1);
    CHECK(is_near(forces[0].force, {6, 3, -3 * g}, tolerance));
    CHECK(is_near(forces[0].point, {0.1, 0.05, 0}, tolerance));
    CHECK(is_near(run.solver->impulse_on_wall(0),
                  *scenario.simulation.duration * Vec3{6, 3, -3 * g}, tolerance));
}

}  // namespace carom::testing
