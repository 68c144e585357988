#include "engine/step/narrow_phase/concave_scenes.hpp"

namespace carom::testing {

TEST_CASE("round shapes roll over the joints of a mesh as over a plane") {
    Scenario scenario = on_floor(3, 1, 0.2, 0.8);
    scenario.bodies = {
        {.position = {-1.5, 0, 0.3},
         .velocity = {3, 0, 0},
         .shape = GENERATE(Shape{shapes::Sphere{0.3}}, Shape{shapes::Capsule{0.3, 0.6}},
                           Shape{shapes::Cylinder{0.3, 0.6}}),
         .orientation = OrientationSpec{rotation_by(pi / 2 * unit_x)}}};
    const Algorithm algorithm = GENERATE(Algorithm::chosen, Algorithm::substeps);
    const Stepped want(scenario, algorithm);
    scenario.walls = {mesh_floor(60)};
    const Stepped got(scenario, algorithm);

    // Steps are divided on a mesh and not on a plane, which shows where sliding ends.
    const double tolerance = algorithm == Algorithm::chosen ? 1e-4 : 1e-3;
    CHECK(is_near(got.bodies[0].position, want.bodies[0].position, tolerance));
    CHECK(is_near(got.bodies[0].velocity, want.bodies[0].velocity, tolerance));
    CHECK(got.log.size() == 1);
}

TEST_CASE("a box that glides along a mesh with no weight never meets it") {
    Scenario scenario = in_space(2);
    scenario.walls = {mesh_floor()};
    scenario.bodies = {{.position = {-3, 0, 0.25}, .velocity = {3, 1, 0}, .shape = box(1, 1, 0.5)}};
    const Record run(scenario);
    CHECK(run.log.empty());
    CHECK(is_near(run.bodies[0].velocity, {3, 1, 0}, 1e-12));
}

TEST_CASE("a hit on a shared edge or vertex is one contact") {
    const Vec3 target = GENERATE(Vec3{0, 0, 0}, Vec3{0.3, 0, 0}, Vec3{0.3, 0.3, 0});
    const Vec3 velocity{30, 10, GENERATE(-1000.0, 1000.0)};
    Scenario scenario = in_space(0.01);
    scenario.walls = {mesh_floor()};
    scenario.bodies = {
        {.position = target - 0.00101 * velocity + 0.01 * 0.001 * horizontal(velocity),
         .velocity = velocity,
         .radius = 0.01}};
    const Record run(scenario);
    REQUIRE(run.log.size() == 1);
    CHECK(is_near(run.log[0].point, target, 1e-9));
    CHECK(is_near(run.bodies[0].velocity, {30, 10, -velocity.z}, 1e-7));
}

TEST_CASE("a ball that hits three sides of one mesh at once makes one row") {
    Scenario scenario = in_space(2);
    scenario.walls = {{.type = MeshSpec{box_mesh({3, 3, 3}, 3)}}};
    scenario.bodies = {{.position = {0, 0, 0}, .velocity = {1, 1, 1}}};
    const Record run(scenario);
    CHECK(run.log.size() == 1);
    CHECK(is_near(run.bodies[0].velocity, {-1, -1, -1}, 1e-9));
}

TEST_CASE("nothing gets out of a cage of triangles") {
    Scenario scenario = in_space(2);
    scenario.walls = {{.type = MeshSpec{box_mesh({3, 3, 3}, 3)}}};

    // The point reaches a side just as a step ends.
    scenario.bodies = {{.position = {0.2, 0.1, 0},
                        .velocity = {30, 17, 11},
                        .shape = GENERATE(Shape{shapes::Point{}}, Shape{shapes::Sphere{1e-3}},
                                          box(1, 1, 0.002), Shape{shapes::Capsule{0.01, 1}})}};
    const Stepped run(scenario, Algorithm::chosen);
    CHECK(largest_magnitude(run.bodies[0].position) <= 1.5);
    CHECK(run.log.size() > 30);
    CHECK_THAT(run.error, WithinAbs(0, 1e-6));
}

TEST_CASE("a blow does not drive a body of a heap through the mesh that it lies on") {
    Scenario scenario = on_floor(3, 0.1, 1, 0);
    scenario.walls = {{.type = MeshSpec{box_mesh({6, 6, 6}, 2), {0, 0, 3}}}};
    scenario.bodies = {
        {.position = {2.8, 0, 0.1}, .radius = 0.1},
        {.position = {-2, 0, 0.1}, .velocity = {100, 0, 0}, .radius = 0.1, .mass = 50}};
    const Stepped run(scenario, Algorithm::substeps);
    for (const BodyState& body : run.bodies) CHECK(std::abs(body.position.x) < 3);
}

TEST_CASE("a ball that rolls through a crease loses what an impact takes") {
    constexpr double slope = 0.2;
    const auto valley = [](double u, double v) {
        return Vec3{8 * u - 4, 2 * v - 1, std::max(8 * u - 4, 0.0) * std::tan(slope)};
    };
    Scenario scenario = on_floor(3, 0.6, 0, 0);
    scenario.walls = {{.type = MeshSpec{Sheets{}.add(8, valley).mesh()}}};
    scenario.bodies = {
        {.position = {-1 - 0.5 * std::tan(slope / 2), 0.1, 0.5}, .velocity = {2, 0, 0}}};
    const Record run(scenario);
    const double speed = 2 * std::cos(slope) - g * std::sin(slope) * 0.1;
    CHECK(is_near(run.bodies[0].velocity, speed * Vec3{std::cos(slope), 0, std::sin(slope)}, 1e-6));
}

TEST_CASE("a turning mesh carries a box round") {
    Scenario scenario = on_floor(3, 2, 0, 0.5);
    scenario.walls = {mesh_floor()};
    scenario.walls[0].motion = MotionSpec{.spin = {0, 0, 1}};
    scenario.bodies = {{.position = {1, 0, 0.25},
                        .velocity = {0, 1, 0},
                        .spin = {0, 0, 1},
                        .shape = box(1, 0.7, 0.5)}};
    const Record run(scenario);
    CHECK(is_near(run.bodies[0].position, {std::cos(2), std::sin(2), 0.25}, 1e-4));
}

TEST_CASE("a drum of triangles does the work that its load loses") {
    Scenario scenario = on_floor(3, 3, 0.3, 0.5);
    scenario.walls = {{.type = MeshSpec{box_mesh({3, 3, 3}, 4)}}};
    scenario.walls[0].motion = MotionSpec{.spin = {0, 1.5, 0}};
    scenario.bodies = {{.position = {0, 0.6, -1}, .radius = 0.3},
                       {.position = {0, -0.6, -1}, .shape = box(0.8, 0.6, 0.5)}};
    const Stepped run(scenario, GENERATE(Algorithm::chosen, Algorithm::substeps));
    CHECK(run.tally.work > 5);
    CHECK(std::abs(run.error) < 0.01 * run.tally.work);
}

TEST_CASE("the inside of an arc is that of a circle") {
    Scenario scenario = on_floor(2, 2, 0.5, 0.5);
    scenario.walls = {{.type = CircleSpec{{0, 0}, 2}}};
    scenario.bodies = {{.position = {1, -0.8},
                        .shape = GENERATE(Shape{shapes::Sphere{0.2}}, box(0.5, 0.4),
                                          Shape{shapes::Ellipsoid{{0.4, 0.25, 0}}})}};
    const Record want(scenario);
    scenario.walls = {arc_wall(2, 180, 360)};
    const Record got(scenario);
    CHECK(is_near(got.bodies[0].position, want.bodies[0].position, 1e-3));
    CHECK(got.log.size() == want.log.size());
}

TEST_CASE("a ball slides round an arc and leaves it along the tangent") {
    Scenario scenario = in_space(4);
    scenario.defaults.restitution = 0;
    scenario.walls = {arc_wall(2, 180, 360)};
    scenario.bodies = {{.position = {-1.8, 1}, .velocity = {0, -2}, .radius = 0.2}};
    const Record run(scenario);
    CHECK(is_near(run.bodies[0].velocity, {0, 2}, 5e-4));
    CHECK(is_near(run.bodies[0].position, {1.8, 7 - 1.8 * pi}, 5e-4));
}

TEST_CASE("a point stays in a stadium") {
    Scenario scenario = in_space(60);
    scenario.walls = {arc_wall(1, -90, 90, {1, 0}),
                      arc_wall(1, 90, 270, {-1, 0}),
                      {.type = PolylineSpec{{{-1, 1}, {1, 1}}}},
                      {.type = PolylineSpec{{{-1, -1}, {1, -1}}}}};
    scenario.bodies = {{.position = {0.2, 0.1},
                        .velocity = VectorSpec::polar(3, 37),
                        .shape = Shape{shapes::Point{}}}};
    const Record run(scenario);
    CHECK(length(run.bodies[0].position) <= 2);
    CHECK_THAT(length(run.bodies[0].velocity), WithinAbs(3, 1e-12));
}

}  // namespace carom::testing
