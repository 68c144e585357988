#include "carom/math/random.hpp"
#include "support/catch.hpp"
#include "support/runs.hpp"

namespace carom {
namespace {

using testing::Record;

/// Sixty balls of mixed sizes and spins. The seed picks the dimensions, gravity, the boundaries and
/// the materials.
Scenario gas_of_sixty(std::uint64_t seed) {
    const int dimensions = 2 + static_cast<int>(seed % 2);
    const auto vector = [&](Vec3 value) { return VectorSpec::of(value, dimensions); };
    Scenario scenario{.simulation = {.solver = SolverKind::event, .duration = 1}};
    scenario.bounds = {vector({}), vector({10, 6, 1.5}), {seed % 8 >= 4, false, false}};
    scenario.bounds->periodic.resize(dimensions);
    if (seed % 4 >= 2) scenario.gravity = vector({0.5, -2, 0});
    if (seed % 3 == 1) scenario.defaults.friction = Friction{0.3, seed % 2 == 0};
    if (seed % 3 == 2) scenario.pairs = {{{"a", "b"}, 0.6, Friction{2}}};

    Random random(seed);
    for (int ball = 0; ball < 60; ++ball) {
        const int row = ball / 10;
        Vec3 velocity;
        for (int axis = 0; axis < dimensions; ++axis) velocity[axis] = random.normal();
        BodySpec& body = scenario.bodies.emplace_back();
        body.position = vector({0.5 + ball % 10, 0.5 + row, 0.75});
        body.velocity = vector(velocity);
        body.spin = VectorSpec::of({0, 0, 5 * random.normal()}, 3);
        if (dimensions == 2) body.spin = {body.spin.value().z};
        body.radius = 0.2 + 0.15 * random.uniform();
        body.density = 1;
        body.material = ball % 2 == 0 ? "a" : "b";
    }
    return scenario;
}

TEST_CASE("event: a gas with gravity, friction or pairs moves as it does off the fast path") {
    const auto seed = GENERATE(range<std::uint64_t>(0, 24));
    CAPTURE(seed);
    Scenario scenario = gas_of_sixty(seed);
    if (scenario.pairs.empty()) {
        for (BodySpec& body : scenario.bodies) body.material = {};
    }
    const Record fast(scenario);

    // Either takes every impact through the general law, and changes nothing that can be seen.
    if (scenario.gravity) {
        scenario.bodies.push_back(scenario.bodies.front());
        scenario.bodies.back().position =
            VectorSpec::of({0.01, 5.99, 0.01}, 2 + static_cast<int>(seed % 2));
        scenario.bodies.back().velocity = scenario.bodies.back().spin = {};
        scenario.bodies.back().radius = 1e-3;
        scenario.bodies.back().is_static = true;
    } else {
        scenario.drag = 1e-15;
    }
    const Record general(scenario);

    REQUIRE(fast.log.size() > 20);
    REQUIRE(general.log.size() == fast.log.size());
    for (std::size_t ball = 0; ball < fast.bodies.size(); ++ball) {
        CHECK(length(general.bodies[ball].velocity - fast.bodies[ball].velocity) < 1e-7);
        CHECK(length(general.bodies[ball].spin - fast.bodies[ball].spin) < 1e-7);
    }
    CHECK_THAT(general.summary.tally.lost, WithinAbs(fast.summary.tally.lost, 1e-8));
}

TEST_CASE("event: falling balls meet those that slide on the floor") {
    Scenario scenario{.simulation = {.solver = SolverKind::event, .duration = 1.1}};
    scenario.gravity = {0, -2};
    scenario.walls = {{"", PlaneSpec{{0, 0}, {0, 1}}}};
    for (int column = 0; column < 20; ++column) {
        scenario.bodies.push_back({.position = {2.0 * column, 0.5}, .velocity = {1, 0}});
        scenario.bodies.push_back({.position = {2.0 * column, 2.5}, .velocity = {1, 0}});
    }
    const Record run(scenario);

    REQUIRE(run.log.size() == 40);
    for (const Collision& row : run.log) CHECK_THAT(row.time, WithinAbs(1, 1e-12));
}

}  // namespace
}  // namespace carom
