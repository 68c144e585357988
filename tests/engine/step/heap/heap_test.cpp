#include "engine/step/scenes.hpp"

namespace carom::testing {

TEST_CASE(
    "a disc rolls on at its speed over a wall of bricks, of any size and by either algorithm") {
    const Algorithm algorithm = GENERATE(Algorithm::chosen, Algorithm::substeps);
    const int rows = GENERATE(0, 4, 10);
    Scenario scenario = on_floor(2, 1, 0, 0.6);
    scenario.bodies = {
        {.position = {1, 0.2 * rows + 0.7}, .velocity = {0.6, 0}, .spin = VectorSpec(-1.2)},
        {.position = {3.5, 0.2 * rows + 0.1}, .shape = box(8, 0.2)}};
    for (int brick = 0; brick < 8 * rows; ++brick) {
        const int row = brick / 8;
        scenario.bodies.push_back(
            {.position = {1.02 * (brick % 8) + 0.3 * (row % 2), 0.2 * row + 0.1},
             .shape = box(1, 0.2)});
    }
    CAPTURE(algorithm, rows);
    CHECK_THAT(Stepped(scenario, algorithm).bodies[0].velocity.x,
               WithinAbs(0.6, algorithm == Algorithm::chosen ? 1e-6 : 5e-3));
}

TEST_CASE("a ball bounces off a pyramid by the same law at every size") {
    const int rows = GENERATE(1, 2, 5, 9, 20);
    const Algorithm algorithm = GENERATE(Algorithm::chosen, Algorithm::substeps);
    Scenario scenario = on_floor(2, 0.3, 0.5, 0.5);
    scenario.bodies = {
        {.position = {1.05 * (rows - 1) / 2, rows + 0.1 + 0.2}, .radius = 0.1, .mass = 1e-4}};
    add_pyramid(scenario, rows);
    // It lands at 2 after 0.2, rebounds at 1, and is at the top 0.1 later.
    CAPTURE(rows, algorithm);
    CHECK_THAT(Stepped(scenario, algorithm).bodies[0].velocity.y,
               WithinAbs(0, algorithm == Algorithm::chosen ? 1e-3 : 0.05));
}

TEST_CASE("substeps converge to the direct solver's motion as the timestep shrinks") {
    const auto error_with = [](double timestep) {
        Scenario scenario = on_floor(2, 0.8, 0.5, 0.3);
        scenario.simulation.timestep = timestep;
        scenario.defaults.shape = box(1, 1);
        scenario.bodies = {{.position = {0, 0.5}},
                           {.position = {0, 1.5}},
                           {.position = {-1.5, 0.4}, .velocity = {4, 0}, .shape = box(1, 0.8)}};
        const Stepped direct(scenario, Algorithm::chosen);
        const Stepped heap(scenario, Algorithm::substeps);
        double largest = 0;
        for (int body = 0; body < 3; ++body)
            largest = std::max(largest,
                               length(direct.bodies[body].position - heap.bodies[body].position));
        return largest;
    };
    const double coarse = error_with(0.02);
    const double fine = error_with(0.002);
    CAPTURE(coarse, fine);
    CHECK(fine < coarse / 3);
    CHECK(fine < 2e-3);
}

TEST_CASE("elastic balls in a heap keep their energy") {
    Scenario scenario = on_floor(2, 1, 1, 0);
    scenario.walls.clear();
    scenario.bounds = {{0, 0}, {8, 12}};
    scenario.layouts = {{RandomSpec{40, RadiusRange{0.4, 0.5}, 2.0}}};
    const Stepped run(scenario, Algorithm::substeps);
    CHECK(run.log.size() > 200);
    CHECK(std::abs(run.error) + run.tally.lost < 1e-3 * totals_of(*run.solver).energy());
}

TEST_CASE("the loads on a bin account for the momentum of what is poured into it") {
    const Algorithm algorithm = GENERATE(Algorithm::chosen, Algorithm::substeps);
    const Stepped run(pour(2, 4, 1.503), algorithm);
    Vec3 impulse = totals_of(*run.solver).momentum;
    for (WallIndex wall = 0; wall < run.scene.walls.size(); ++wall)
        impulse += run.solver->impulse_on_wall(wall);
    CHECK(is_near(impulse, {0, 0, -16 * g * 1.503}, 1e-6));
}

TEST_CASE("a heap keeps within its overlap tolerance") {
    const double tolerance = GENERATE(0.001, 0.03);
    Scenario scenario = pour(3, 4, 1.5);
    scenario.simulation.overlap_tolerance = tolerance;
    CHECK(Stepped(scenario, Algorithm::substeps).tally.max_overlap <
          tolerance * 0.55);  // the largest size
}

TEST_CASE("a pulse that a heap cannot afford to follow is counted") {
    Scenario scenario = on_floor(2, 0.1, 1, 0);
    scenario.bodies = {{.position = {-1.05, 0.5}, .velocity = {2, 0}}};
    scenario.layouts = {{RowSpec{5, {0, 0.5}}}};
    const std::uint32_t rounds = GENERATE(4, 5);
    scenario.simulation.max_iterations = rounds;
    CHECK(Stepped(scenario, Algorithm::substeps).tally.capped_impacts == (rounds < 5 ? 1 : 0));
}

TEST_CASE("raising max_iterations, as the warning advises, lets a heap follow a lossy pulse") {
    const bool is_raised = GENERATE(false, true);
    Scenario scenario = on_floor(2, 0.02, 0.3, 0);
    scenario.bodies = {{.position = {-1.05, 0.5}, .velocity = {1000, 0}}};
    scenario.layouts = {{RowSpec{60, {0, 0.5}}}};
    if (is_raised) scenario.simulation.max_iterations = 100'000;
    CHECK((Stepped(scenario, Algorithm::substeps).tally.capped_impacts == 0) == is_raised);
}

}  // namespace carom::testing
