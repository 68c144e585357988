#include "engine/step/narrow_phase/concave_scenes.hpp"

namespace carom::testing {
namespace {

constexpr Vec3 brick_size{1, 0.7, 0.5};

/// Runs a scene of bricks as boxes, and then as compounds of eight and as meshes of 12 and 1,200
/// triangles. With `on_mesh`, those have a mesh in place of the floor.
void check_forms_alike(Scenario scenario, double tolerance, bool on_mesh = false) {
    scenario.defaults.shape = shapes::Box{brick_size};
    const Record want(scenario);
    REQUIRE(!want.log.empty());
    if (on_mesh) scenario.walls = {mesh_floor()};
    const std::array<Shape, 4> forms{shapes::Box{brick_size}, box_of_eight(brick_size),
                                     box_mesh(brick_size, 1), box_mesh(brick_size, 10)};
    for (std::size_t form = on_mesh ? 0 : 1; form < forms.size(); ++form) {
        CAPTURE(form);
        scenario.defaults.shape = forms[form];
        const Record got(scenario);
        CHECK(got.log.size() == want.log.size());
        for (std::size_t body = 0; body < want.bodies.size(); ++body) {
            CHECK(is_near(got.bodies[body].position, want.bodies[body].position, tolerance));
            CHECK(is_near(got.bodies[body].velocity, want.bodies[body].velocity, tolerance));
            CHECK(is_near(got.bodies[body].spin, want.bodies[body].spin, tolerance));
        }
    }
}

BodySpec tumbling(Vec3 position, Vec3 velocity, Random& random) {
    BodySpec body{.position = position, .velocity = velocity};
    body.orientation = OrientationSpec{rotation_by(3 * random.in_ball(3))};
    body.spin = 3 * random.in_ball(3);
    return body;
}

/// Ten capsules round the y axis.
Shape ring_of_capsules() {
    shapes::Compound ring;
    for (int link = 0; link < 10; ++link) {
        const Quaternion turn = rotation_by(2 * pi * link / 10 * unit_y);
        ring.parts.push_back({shapes::Capsule{0.08, std::sin(pi / 10)},
                              rotate(turn, 0.5 * std::cos(pi / 10) * unit_x), turn});
    }
    return ring;
}

}  // namespace

TEST_CASE("bricks collide in flight alike, however they are made") {
    Random random(GENERATE(1, 2, 3, 4));
    Scenario scenario = in_space(1.5);
    scenario.defaults = {.restitution = 0.7, .friction = Friction{0.3}};
    scenario.bodies.push_back(tumbling({-1, 0.1, 0}, unit_x, random));
    scenario.bodies.push_back(tumbling({1, 0, 0.1}, -unit_x, random));
    check_forms_alike(scenario, 1e-6);
}

TEST_CASE("bricks meet face to face alike, however they are made") {
    Scenario scenario = in_space(1.5);
    const double aside = GENERATE(0.0, 0.2);
    scenario.bodies = {{.position = {-1, aside, 0}, .velocity = {1, 0, 0}},
                       {.position = {1, 0, 0}}};
    check_forms_alike(scenario, 1e-6);
}

TEST_CASE("a brick bounces on a plane and on a mesh alike, however it is made") {
    Random random(GENERATE(1, 2, 3));
    Scenario scenario = on_floor(3, 0.8, 0.6, 0.4);
    scenario.bodies.push_back(tumbling({0, 0, 1.5}, {2, 0.5, 0}, random));
    check_forms_alike(scenario, 1e-4, GENERATE(false, true));
}

TEST_CASE("a brick topples and settles alike, however it is made") {
    constexpr double lean = 0.6;
    Scenario scenario = on_floor(3, 1, 0.3, 0.8);
    scenario.bodies = {{.position = {0, 0, 0.5 * std::sin(lean) + 0.25 * std::cos(lean)},
                        .orientation = OrientationSpec{rotation_by(lean * unit_y)}}};
    check_forms_alike(scenario, 1e-4, GENERATE(false, true));
}

TEST_CASE("a brick slides over joints alike, however it is made") {
    Scenario scenario = on_floor(3, 0.4, 0.5, 0.2);
    scenario.bodies = {{.position = {-0.9, 0, 0.25}, .velocity = {3, 1, 0}}};
    scenario.simulation.continuous = GENERATE(true, false);
    if (!scenario.simulation.continuous) scenario.defaults.friction = Friction{0};
    check_forms_alike(scenario, 1e-6, true);
}

TEST_CASE("a brick slides off the border of a mesh alike, however it is made") {
    Scenario scenario = on_floor(3, 1.2, 0.5, 0.1);
    scenario.walls = {mesh_floor()};
    scenario.bodies = {{.position = {9, 0.1, 0.25}, .velocity = {2, 0, 0}}};
    check_forms_alike(scenario, 1e-3);
}

TEST_CASE("bricks stand in a stack alike, however they are made") {
    Scenario scenario = on_floor(3, 0.1, 0.5, 0.4);
    scenario.bodies = {{.position = {0, 0, 0.25}}, {.position = {GENERATE(0.0, 0.23), 0, 0.75}}};
    check_forms_alike(scenario, 1e-6);
}

TEST_CASE("a chain of rings hangs by its inner sides") {
    Scenario scenario = on_floor(3, 2, 0, 0.3);
    scenario.walls.clear();
    scenario.defaults.shape = ring_of_capsules();

    // Each ring has a joint at the top and the bottom, in whose crook the next one's lies.
    for (int link = 0; link < 4; ++link)
        scenario.bodies.push_back(
            {.position = {0, 0, -0.8 * link},
             .orientation = OrientationSpec{rotation_by(link * pi / 2 * unit_z)},
             .is_static = link == 0});
    const Stepped run(scenario, GENERATE(Algorithm::chosen, Algorithm::substeps));

    // Two sides that slope by 18 degrees, across two others, come within 2 r / cos of the corners.
    const double slope = std::tan(pi / 10);
    const double pitch = 1 - 2 * 0.08 * std::sqrt(1 + 2 * slope * slope);
    for (int link = 1; link < 4; ++link)
        CHECK(is_near(run.bodies[link].position, {0, 0, -pitch * link}, 0.01));
}

TEST_CASE("brackets settle in a bin of triangles") {
    Scenario scenario = on_floor(3, 3, 0.2, 0.5);
    scenario.walls = {{.type = MeshSpec{box_mesh({2, 2, 20}, 3), {0, 0, 10}}}};
    scenario.defaults.shape = shapes::Compound{
        {{box(1, 0.12, 0.4), {0.2, -0.24, 0}}, {box(0.12, 0.6, 0.4), {-0.24, 0.12, 0}}}};
    Random random(1);
    for (int level = 1; level <= 5; ++level)
        scenario.bodies.push_back(tumbling({0, 0, 1.7 * level}, {}, random));
    const Stepped run(scenario, GENERATE(Algorithm::chosen, Algorithm::substeps));
    for (const BodyState& body : run.bodies) {
        CHECK(std::max(std::abs(body.position.x), std::abs(body.position.y)) < 1);
        CHECK(is_near(body.position.z * unit_z, unit_z, 1));
    }
    CHECK(std::abs(run.error) < 0.01 * run.tally.lost);
}

TEST_CASE("rings of triangles that rock in a heap keep their account") {
    const auto torus = [](double u, double v) {
        const Vec3 across = 0.08 * Vec3{std::cos(2 * pi * v), 0, std::sin(2 * pi * v)};
        return rotate(rotation_by(2 * pi * u * unit_z), 0.5 * unit_x + across);
    };
    Scenario scenario = on_floor(3, 3, 0, 0.5);
    scenario.defaults.shape = Sheets{}.add(10, torus).mesh();
    for (int level = 0; level < 3; ++level)
        scenario.bodies.push_back(
            {.position = {0.13 * level, 0.07 * (level % 2), 0.09 + 0.18 * level}});
    const Stepped run(scenario, Algorithm::substeps);
    CHECK(std::abs(run.error) < 0.02 * run.tally.lost);
}

TEST_CASE("a capsule in the plane meets a compound as it meets a box") {
    Scenario scenario = in_space(2);
    scenario.bodies = {
        {.position = {0, 0}, .shape = box(1, 1)},
        {.position = {2, 0.2}, .velocity = {-1, 0}, .shape = shapes::Capsule{0.2, 0.4}}};
    const Record want(scenario);
    scenario.bodies[0].shape =
        shapes::Compound{{{box(0.5, 1), {-0.25, 0}}, {box(0.5, 1), {0.25, 0}}}};
    const Record got(scenario);
    REQUIRE(got.log.size() == 1);
    CHECK_THAT(got.log[0].time, WithinAbs(want.log.at(0).time, 1e-9));
}

TEST_CASE("a gas of polygons keeps its energy") {
    Scenario scenario = in_space(5);
    scenario.bounds = {{0, 0}, {4.2, 4.2}};
    scenario.defaults.shape = shapes::Polygon{{{-0.5, -0.4},
                                               {0.5, -0.4},
                                               {0.5, 0.4},
                                               {0.3, 0.4},
                                               {0.3, -0.2},
                                               {-0.3, -0.2},
                                               {-0.3, 0.4},
                                               {-0.5, 0.4}}};
    Random random(1);
    for (const double x : {0.7, 2.1, 3.5}) {
        for (const double y : {0.7, 2.1, 3.5})
            scenario.bodies.push_back(
                {.position = {x, y}, .velocity = VectorSpec::polar(2, random.uniform(0, 360))});
    }
    const Stepped run(scenario, Algorithm::chosen);
    CHECK(run.log.size() > 50);
    CHECK(run.tally.lost == 0);
    CHECK_THAT(run.error, WithinAbs(0, 1e-9));
}

}  // namespace carom::testing
