#include "carom/math/random.hpp"
#include "support/catch.hpp"
#include "support/runs.hpp"

namespace carom {
namespace {

using testing::Record;

Record run_with(SolverKind solver, Scenario scenario) {
    scenario.simulation.solver = solver;
    return Record(scenario);
}

/// Boxes, capsules and tetrahedra that fly at each other in open space.
Scene converging_solids(std::uint64_t seed) {
    Random random(seed);
    Scenario scenario{.simulation = {.sample_interval = 0.5, .duration = 4}};
    const std::array<Shape, 3> solids{
        shapes::Box{{0.9, 0.7, 0.5}}, shapes::Capsule{0.25, 0.7},
        shapes::Hull{{{0.5, 0, 0}, {-0.3, 0.5, 0}, {-0.3, -0.5, 0}, {0, 0, 0.7}}}};
    for (const Vec3 place : {unit_x, unit_y, unit_z, -unit_x, -unit_y, -unit_z}) {
        const Vec3 axis = random.direction(3);
        scenario.bodies.push_back({.position = 2 * place,
                                   .velocity = 0.2 * random.in_ball(3) - place,
                                   .spin = random.in_ball(3),
                                   .shape = solids[scenario.bodies.size() % solids.size()],
                                   .orientation = OrientationSpec{AxisAngle{axis, 50}}});
    }
    return build_scene(scenario);
}

}  // namespace

TEST_CASE("the step solver logs what the event solver does, in a rough and lossy gas") {
    const std::uint64_t seed = GENERATE(range(0, 8));
    const int dimensions = 2 + static_cast<int>(seed % 2);
    Scenario scenario{.simulation = {.seed = seed}};
    scenario.simulation.timestep = seed < 4 ? 0.01 : 0.3;
    scenario.simulation.max_collisions = 40;
    scenario.defaults = {.restitution = 0.9, .friction = Friction{0.2}};
    scenario.bounds = {
        VectorSpec::of({}, dimensions), VectorSpec::of({5, 5, 2.5}, dimensions), {seed % 4 >= 2}};
    scenario.layouts = {{RandomSpec{20, RadiusRange{0.2, 0.5}, 1.0}, {.density = 1.0}}};
    const Record exact = run_with(SolverKind::event, scenario);
    const Record stepped = run_with(SolverKind::step, scenario);

    CAPTURE(seed);
    REQUIRE(exact.log.size() == 40);
    REQUIRE(stepped.log.size() == 40);
    for (std::size_t row = 0; row < exact.log.size(); ++row) {
        const Collision& want = exact.log[row];
        const Collision& got = stepped.log[row];
        REQUIRE((got.kind == want.kind && got.a == want.a && got.b == want.b));
        REQUIRE_THAT(got.time, WithinAbs(want.time, 1e-9));
        REQUIRE_THAT(got.impulse, WithinAbs(want.impulse, 1e-9));
    }
}

TEST_CASE("round shapes that only graze pass untouched, and a hair nearer they collide") {
    const Shape shape = GENERATE(Shape{shapes::Sphere{0.5}}, Shape{shapes::Capsule{0.5, 1}});
    const double start = GENERATE(-2.0, -2.0137);
    const double overlap = GENERATE(0.0, 1e-11);
    Scenario scenario{.simulation = {.sample_interval = 1, .duration = 2}};
    scenario.defaults.restitution = 0.5;
    scenario.bodies = {{.position = {start, 1 - overlap, 0}, .velocity = {2, 0, 0}},
                       {.position = {0, 0, 0}, .shape = shape}};
    CAPTURE(start, overlap, shape.index());
    CHECK(run_with(SolverKind::step, scenario).log.size() == (overlap > 0 ? 1 : 0));
}

TEST_CASE("what the law lets pass in a lossy rack is not a second impact") {
    Scenario scenario{.simulation = {.sample_interval = 1, .duration = 2}};
    scenario.defaults.restitution = 0.3;
    scenario.bodies = {{.position = {-2, 0.1}, .velocity = {1, 0}}};
    scenario.layouts = {{RackSpec{.rows = 20, .apex = {0, 0}}}};
    const Record stepped = run_with(SolverKind::step, scenario);
    CHECK(stepped.summary.tally.impacts == 1);
    CHECK(stepped.log.size() == run_with(SolverKind::event, scenario).log.size());
}

TEST_CASE("elastic solids keep their energy and momenta, and turn with the scene") {
    const std::uint64_t seed = GENERATE(range(0, 8));
    const Scene scene = converging_solids(seed);
    const Quaternion turn = rotation_by(3 * Random(seed, 1).in_ball(3));
    Scene image = scene;
    for (BodyIndex body = 0; body < scene.body_count(); ++body) {
        image.bodies.positions[body] = rotate(turn, scene.bodies.positions[body]);
        image.bodies.velocities[body] = rotate(turn, scene.bodies.velocities[body]);
        image.bodies.spins[body] = rotate(turn, scene.bodies.spins[body]);
        image.bodies.orientations[body] = turn * scene.bodies.orientations[body];
    }
    const Record plain(scene);  // the verifier holds both momenta
    const Record turned(image);

    CAPTURE(seed);
    CHECK(plain.log.size() > 3);
    CHECK_THAT(plain.summary.final.energy(), WithinRel(plain.summary.initial.energy(), 1e-12));
    for (BodyIndex body = 0; body < scene.body_count(); ++body) {
        // Contacts are found to 5e-10 of the size, and each impact magnifies that.
        REQUIRE(length(turned.bodies[body].position - rotate(turn, plain.bodies[body].position)) <
                1e-6);
    }
}

}  // namespace carom
