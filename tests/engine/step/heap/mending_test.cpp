#include "engine/step/scenes.hpp"

namespace carom::testing {
namespace {

/// A pavement of loose tiles, two deep: enough contacts for a heap to be mended.
Scenario pavement(int dimensions, double duration) {
    Scenario scenario = on_floor(dimensions, duration, 0, 0.6);
    const int length = dimensions == 2 ? 120 : 20;
    for (int tile = 0; tile < 240; ++tile) {
        const int layer = tile / 120;
        const int row = tile % 120 / length;
        const Vec3 place{tile % length + 0.5 * layer, dimensions == 2 ? 0.1 + 0.2 * layer : row,
                         0.1 + 0.2 * layer};
        scenario.bodies.push_back(
            {.position = VectorSpec::of(place, dimensions),
             .shape = dimensions == 2 ? box(0.999, 0.2) : box(0.999, 0.999, 0.2)});
    }
    return scenario;
}

}  // namespace

TEST_CASE("a ball that is bowled over a mended heap ends up rolling as on any floor") {
    const int dimensions = GENERATE(2, 3);
    Scenario scenario = pavement(dimensions, 1);
    scenario.bodies.push_back(
        {.position = VectorSpec::of(dimensions == 2 ? Vec3{3, 0.9} : Vec3{3, 2, 0.9}, dimensions),
         .velocity = VectorSpec::of({3, 0, 0}, dimensions),
         .mass = 0.2});
    const Stepped run(scenario, Algorithm::substeps);
    CHECK_THAT(run.bodies.back().velocity.x,
               WithinAbs(3 * (dimensions == 2 ? 2.0 / 3 : 5.0 / 7), 0.02));
    CHECK(std::abs(run.error) < 0.05 * run.tally.lost);
}

TEST_CASE("a brick topples on a mended heap as on one that is packed at every step") {
    const int dimensions = GENERATE(2, 3);
    Scenario scenario = pavement(dimensions, 1.5);
    const bool is_flat = dimensions == 2;
    scenario.bodies.push_back(
        {.position = VectorSpec::of(is_flat ? Vec3{5.4, 1.1} : Vec3{5.4, 2, 1.1}, dimensions),
         .shape = is_flat ? box(0.2, 1.2) : box(0.2, 0.6, 1.2),
         .orientation = OrientationSpec{rotation_by(is_flat ? -0.3 * unit_z : 0.3 * unit_y)}});
    const Stepped mended(scenario, Algorithm::substeps);
    const Stepped packed(scenario, Algorithm::repacked_substeps);

    const Vec3 position = mended.bodies.back().position;
    CHECK_THAT(is_flat ? position.y : position.z, WithinAbs(0.5, 0.005));
    CHECK(position != packed.bodies.back().position);
    CHECK(is_near(position, packed.bodies.back().position, 0.02));
    CHECK(Stepped(scenario, Algorithm::substeps, 3).bodies.back().position == position);
}

TEST_CASE("the floor's load accounts for the momentum of what rains on a mended heap") {
    Scenario scenario = pavement(2, 1.003);
    scenario.defaults.mass = 1;
    for (int drop = 0; drop < 10; ++drop)
        scenario.bodies.push_back({.position = {5 + 7.1 * drop, 1 + 0.3 * drop}});
    const Stepped run(scenario, Algorithm::substeps);
    CHECK(is_near(totals_of(*run.solver).momentum + run.solver->impulse_on_wall(0),
                  {0, -250 * g * 1.003, 0}, 1e-6));
}

TEST_CASE("a tall heap that is set down does not jump off its contacts") {
    constexpr int rows = 80;
    Scenario scenario = on_floor(2, 1.5, 0, 0.6);
    scenario.simulation.timestep = 1.0 / 60;
    scenario.simulation.overlap_tolerance = 0.03;
    add_pyramid(scenario, rows);
    constexpr double contacts = rows * rows;  // each is logged when it begins
    CHECK_THAT(Stepped(scenario, Algorithm::substeps).log.size(),
               WithinAbs(contacts, 0.01 * contacts));
}

}  // namespace carom::testing
