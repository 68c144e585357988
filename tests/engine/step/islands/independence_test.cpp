#include "engine/step/scenes.hpp"

namespace carom::testing {

namespace {

bool has_same_bits(const BodyState& a, const BodyState& b) {
    return a.position == b.position && a.velocity == b.velocity && a.spin == b.spin &&
           a.orientation == b.orientation;
}

/// A pyramid, and a heavy ball that crashes into it.
void add_crash(Scenario& scenario, int rows, double left, double speed) {
    add_pyramid(scenario, rows, left);
    scenario.bodies.push_back(
        {.position = {left - 1.5, rows / 3.0 + 0.5}, .velocity = {speed, 0}, .mass = 20.0});
}

}  // namespace

TEST_CASE("a far-off heap changes no bit of another") {
    const int rows = GENERATE(2, 6, 19);
    const bool comes_first = GENERATE(false, true);
    Scenario alone = on_floor(2, 0.4, 0.3, 0.5);
    Scenario both = alone;
    add_crash(alone, rows, 0, 20);
    if (comes_first) add_crash(both, 12, 500, 90);
    const std::size_t first = both.bodies.size();
    add_crash(both, rows, 0, 20);
    if (!comes_first) add_crash(both, 12, 500, 90);
    both.bodies[comes_first ? 0 : both.bodies.size() - 1].id = "far";
    both.actions = {{SetSpec{.body = "far", .velocity = {0, 3}}, 0.1234}};

    const Record want(alone);
    const Record got(both);
    CAPTURE(rows, comes_first);
    for (std::size_t body = 0; body < want.bodies.size(); ++body)
        REQUIRE(has_same_bits(want.bodies[body], got.bodies[first + body]));
}

TEST_CASE("threads and looking change no bit") {
    Scenario crash = on_floor(2, 0.2, 0, 0.5);
    add_crash(crash, 30, 0, 30);
    for (const Scenario& scenario : {crash, pour(6, 2, 0.7)}) {
        const Scene scene = build_scene(scenario);
        const Summary unwatched = Simulation().run(scene);
        const Stepped watched(scenario, Algorithm::chosen, 3);
        CHECK(digest_of(*watched.solver) == unwatched.digest);
        CHECK(watched.tally.lost == unwatched.tally.lost);
        CHECK(watched.tally.collisions == unwatched.tally.collisions);
    }
}

TEST_CASE("a solver that is reset gives the bits of a new one") {
    const Scene scene = build_scene(pour(3, 3, 1));
    Scenario flat = on_floor(2, 0.2, 0, 0.5);
    add_crash(flat, 8, 0, 30);
    Simulation simulation;
    const Summary first = simulation.run(scene);
    CHECK(simulation.run(scene).digest == first.digest);
    CHECK(simulation.run(build_scene(flat)).digest == Record(flat).summary.digest);
    CHECK(simulation.run(scene).tally.lost == first.tally.lost);
}

}  // namespace carom::testing
