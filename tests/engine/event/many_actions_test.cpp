#include "carom/model/problem.hpp"
#include "support/catch.hpp"
#include "support/runs.hpp"

// In a large scene, all but the first few actions change their ball without a new epoch.
namespace carom {
namespace {

constexpr int row_length = 200;

/// Balls 2 apart, the first half of which are set spinning, one after another, by t = 1.
Scenario row_with_many_actions() {
    Scenario scenario{
        .simulation = {.solver = SolverKind::event, .sample_interval = 1, .duration = 3},
        .layouts = {{RowSpec{.count = row_length, .start = {0, 0.5}, .gap = 1}}}};
    for (int ball = 1; ball <= row_length / 2; ++ball)
        scenario.actions.push_back(
            {SetSpec{.body = std::to_string(ball), .spin = 1.0}, ball / 100.0});
    return scenario;
}

TEST_CASE("a ball that a late action sets off hits its neighbour on time") {
    Scenario scenario = row_with_many_actions();
    scenario.drag = GENERATE(0.0, 0.1);
    scenario.actions.push_back(
        {SetSpec{.body = "150", .position = {396, 3.5}, .velocity = {0, -2}}, 1.5});
    const testing::Record run(scenario);

    const double flight = scenario.drag > 0 ? -std::log(1 - scenario.drag) / scenario.drag : 1;
    REQUIRE(run.log.size() == 1);
    CHECK((run.log[0].a == 149 && run.log[0].b == 198));
    CHECK_THAT(run.log[0].time, WithinAbs(1.5 + flight, 1e-12));
}

TEST_CASE("a ball falls when a late action takes its support away") {
    Scenario scenario = row_with_many_actions();
    scenario.gravity = {0, -2};
    scenario.walls = {{.type = PlaneSpec{{0, 0}, {0, 1}}}};
    scenario.bodies = {{.id = "top", .position = {398, 1.5}}};
    scenario.actions.push_back({SetSpec{.body = "200", .position = {500, 0.5}}, 2.5});
    CHECK_THAT(testing::Record(scenario).bodies[0].position.y, WithinAbs(1.25, 1e-12));
}

TEST_CASE("late actions may swap two balls, but not put one into another") {
    Scenario scenario = row_with_many_actions();
    scenario.actions.push_back({SetSpec{.body = "150", .position = {398, 0.5}}, 2.0});
    const Scene crowded = build_scene(scenario);
    CHECK_THROWS_AS(Simulation().run(crowded), RunError);

    scenario.actions.push_back({SetSpec{.body = "200", .position = {298, 0.5}}, 2.0});
    const Scene swapped = build_scene(scenario);
    CHECK(Simulation().run(swapped).tally.collisions == 0);
}

}  // namespace
}  // namespace carom
