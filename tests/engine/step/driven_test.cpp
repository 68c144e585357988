#include "carom/math/constants.hpp"
#include "engine/step/scenes.hpp"

namespace carom::testing {
namespace {

MotionSpec shaking(Vec3 amplitude, double frequency, double phase_deg = 0) {
    return {.oscillation = OscillationSpec{VectorSpec::of(amplitude, 2), frequency, phase_deg}};
}

/// A piston that comes from x = 0 towards a wall at x = `far`.
Scenario in_press(double duration, double speed, double far) {
    Scenario scenario = in_space(duration);
    scenario.walls = {{.id = "piston",
                       .type = PlaneSpec{{0, 0}, {1, 0}},
                       .motion = MotionSpec{.velocity = {speed, 0}}},
                      {.id = "anvil", .type = PlaneSpec{{far, 0}, {-1, 0}}}};
    return scenario;
}

/// The message of the error that ends a run, if one does.
std::string fate_of(const Scenario& scenario) {
    const Scene scene = build_scene(scenario);
    const std::unique_ptr<Solver> solver = make_step_solver({});
    solver->reset(scene, nullptr);
    try {
        solver->advance_to(*scene.settings.duration, false);
    } catch (const RunError& error) {
        return error.what();
    }
    return {};
}

}  // namespace

TEST_CASE("a belt drags a box up to its speed, and does twice the work that the box gains") {
    const Algorithm algorithm = GENERATE(Algorithm::chosen, Algorithm::substeps);
    Scenario scenario = on_floor(2, 1, 0, 0.4);
    scenario.walls[0].surface_velocity = {1, 0};
    scenario.bodies = {{.position = {0, 0.1}, .shape = box(1, 0.2)}};
    const Stepped run(scenario, algorithm);

    const double tolerance = algorithm == Algorithm::chosen ? 1e-4 : 5e-3;
    CHECK(is_near(run.bodies[0].position, {1 - 1 / (2 * 0.4 * g), 0.1}, tolerance));
    CHECK(run.bodies[0].motion == Motion::moving);
    CHECK_THAT(run.tally.work, WithinAbs(1, tolerance));
    CHECK_THAT(run.tally.lost, WithinAbs(0.5, tolerance));
    CHECK(is_near(run.solver->impulse_on_wall(0), {-1, -g}, tolerance));
}

TEST_CASE("a ball on a turntable circles at 2/7 of its rate") {
    const Algorithm algorithm = GENERATE(Algorithm::chosen, Algorithm::substeps);
    constexpr double rate = 3;
    constexpr double circling = 2 * rate / 7;
    Scenario scenario = on_floor(3, pi / circling, 0, 1);
    scenario.walls[0].motion = MotionSpec{.spin = {0, 0, rate}};
    scenario.bodies = {{.position = {0.5, 0, 0.05},
                        .velocity = {0, 0.2 * circling, 0},
                        .spin = {(0.5 * rate - 0.2 * circling) / 0.05, 0, 0},
                        .radius = 0.05}};
    const Stepped run(scenario, algorithm);
    CHECK(is_near(run.bodies[0].position, {0.1, 0, 0.05},
                  algorithm == Algorithm::chosen ? 1e-4 : 1e-2));
}

TEST_CASE("a box leaves a shaken floor only where that falls faster than gravity") {
    const Algorithm algorithm = GENERATE(Algorithm::chosen, Algorithm::substeps);
    const double peak = GENERATE(0.9, 2.0);  // in g
    constexpr double omega = 2 * pi;
    constexpr double time = 0.45;
    const double amplitude = peak * g / square(omega);
    Scenario scenario = on_floor(2, time, 0, 0.4);
    scenario.walls[0].motion = shaking({0, amplitude}, 1);
    scenario.bodies = {
        {.position = {0, 0.5}, .velocity = {0, amplitude * omega}, .shape = box(1, 1)}};
    const Stepped run(scenario, algorithm);

    const double phase = peak > 1 ? std::asin(1 / peak) : omega * time;
    const double flight = time - phase / omega;
    const double height =
        amplitude * (std::sin(phase) + omega * std::cos(phase) * flight) - g * square(flight) / 2;
    const double second_order = amplitude * square(omega * scenario.simulation.timestep) / 4;
    CAPTURE(peak, algorithm);
    CHECK(is_near(run.bodies[0].position, {0, 0.5 + height},
                  algorithm == Algorithm::chosen ? second_order : 1e-2));
    CHECK(std::abs(run.error) < (algorithm == Algorithm::chosen ? 1e-3 : 2e-2));
}

TEST_CASE("a shaker that swings many times in a step still hits what hovers within its reach") {
    const double gap = GENERATE(0.0099, 0.0101);
    Scenario scenario = in_space(0.1);
    scenario.simulation.timestep = 0.1;
    scenario.walls = {{.type = PlaneSpec{{0, 0}, {0, 1}}, .motion = shaking({0, 0.01}, 1000)}};
    scenario.bodies = {{.position = {0, 0.5 + gap}}};
    const Stepped run(scenario, Algorithm::chosen);

    REQUIRE(run.log.size() == (gap < 0.01 ? 1 : 0));
    if (gap < 0.01) CHECK_THAT(run.log[0].time, WithinAbs(std::asin(0.99) / (2000 * pi), 1e-12));
}

TEST_CASE("a wall of any kind that turns by many radians in a step hits a ball at its exact time") {
    constexpr double rate = 3000;
    const MotionSpec turning{.spin = rate, .center = {0, 0}};
    Scenario scenario = in_space(0.6 * pi / rate);
    scenario.bodies = {{.position = {0, 2}, .radius = 0.1}};
    double thickness = 0;
    SECTION("a plane") {
        scenario.walls = {{.type = PlaneSpec{{7, 0}, {0, 1}}, .motion = turning}};
    }
    SECTION("a polyline") {
        scenario.walls = {{.type = PolylineSpec{{{1, 0}, {3, 0}}}, .motion = turning}};
    }
    SECTION("a static body") {
        thickness = 0.05;
        scenario.bodies.push_back(
            {.position = {2, 0}, .shape = box(2, 0.1), .is_static = true, .motion = turning});
    }
    const Stepped run(scenario, Algorithm::chosen);

    const double angle = std::acos((0.1 + thickness) / 2);
    const double speed = 2 * rate * 2 * std::sin(angle);
    REQUIRE(run.log.size() == 1);
    CHECK_THAT(run.log[0].time, WithinRel(angle / rate, 1e-9));
    CHECK(is_near(run.bodies[0].velocity / speed, {-std::sin(angle), std::cos(angle)}, 1e-8));
    CHECK_THAT(run.tally.work, WithinRel(square(speed) / 2, 1e-8));
}

TEST_CASE("a box slides off a tilting floor at the angle of friction") {
    const double angle = GENERATE(0.95, 1.1) * std::atan(0.3);
    constexpr double rate = 0.1;
    Scenario scenario = on_floor(2, angle / rate, 0, 0.3);
    scenario.walls[0].motion = MotionSpec{.spin = rate};
    scenario.bodies = {{.position = {0, 0.1}, .shape = box(1, 0.2)}};
    const Stepped run(scenario, Algorithm::chosen);

    const Vec3 along{std::cos(angle), std::sin(angle)};
    const double slid = -dot(run.bodies[0].position, along);
    CHECK_THAT(cross(along, run.bodies[0].position).z, WithinAbs(0.1, 1e-5));

    // Past that angle the acceleration rises steadily, by g sqrt(1 + mu^2) for each radian.
    const double past = std::max(0.0, angle - std::atan(0.3)) / rate;
    CHECK_THAT(slid, WithinAbs(g * std::hypot(1, 0.3) * rate * past * past * past / 6, 2e-4));
}

TEST_CASE("a piston wakes a sleeping stack and pushes it along") {
    const Algorithm algorithm = GENERATE(Algorithm::chosen, Algorithm::substeps);
    Scenario scenario = on_floor(2, 6, 0, 0.2);
    scenario.walls.push_back({.type = PlaneSpec{{-3, 0}, {1, 0}},
                              .friction = Friction{0},
                              .motion = MotionSpec{.velocity = {0.5, 0}}});
    scenario.bodies = {{.position = {0, 0.5}, .shape = box(1, 1)},
                       {.position = {0, 1.5}, .shape = box(1, 1)}};
    const Stepped run(scenario, algorithm);

    CHECK(is_near(run.bodies[1].position, {0.5, 1.5}, 5e-3));
    CHECK_THAT(run.tally.work, WithinRel(2 * (0.25 + 0.2 * g * 0.5), 1e-2));
}

TEST_CASE("a piston crushes what has no more room, and only that") {
    const bool is_continuous = GENERATE(true, false);
    const int count = GENERATE(1, 3);
    const bool crushes = GENERATE(false, true);
    Scenario scenario = in_press(crushes ? 4 : 0.99, 1, count + 1);
    scenario.simulation.continuous = is_continuous;
    scenario.defaults = {.shape = box(1, 1), .restitution = 0.0};
    for (int index = 0; index < count; ++index)
        scenario.bodies.push_back(
            {.id = "box" + std::to_string(index), .position = {0.8 + index, 0}});

    CAPTURE(is_continuous, count);
    CHECK((fate_of(scenario).find(R"(between "piston" and "anvil")") != std::string::npos) ==
          crushes);
}

TEST_CASE("an elastic ball is crushed too, but not by a piston that turns back just in time") {
    const double clearance = GENERATE(1e-3, -1e-3);
    Scenario scenario = in_press(0.5, 0, 2 + clearance);
    scenario.walls[0].motion = shaking({1, 0}, 1);
    scenario.bodies = {{.id = "ball", .position = {1, 0}}};
    CHECK((fate_of(scenario).find("\"ball\" is crushed") != std::string::npos) == (clearance < 0));
}

TEST_CASE("one velocity given to every wall and body leaves the scene the same") {
    const Algorithm algorithm = GENERATE(Algorithm::chosen, Algorithm::substeps);
    const std::uint64_t seed = GENERATE(range(0, 4));
    Random random(seed);
    const int dimensions = 2 + static_cast<int>(seed % 2);
    const Vec3 up = dimensions == 2 ? unit_y : unit_z;
    const Vec3 common = 3 * random.direction(dimensions);
    const Vec3 throw_velocity = tangential(random.in_ball(dimensions), up);
    const auto run_at = [&](Vec3 velocity) {
        const auto spec = [&](Vec3 vector) { return VectorSpec::of(vector, dimensions); };
        Scenario scenario = on_floor(dimensions, 1, 0.3, 0.4);
        scenario.walls[0].motion = MotionSpec{.velocity = spec(velocity)};
        const Shape brick = box(1, 1, dimensions == 2 ? 0 : 1);
        scenario.bodies = {
            {.position = spec(0.5 * up), .velocity = spec(velocity), .shape = brick},
            {.position = spec(1.8 * up),
             .velocity = spec(velocity + 0.3 * throw_velocity),
             .shape = brick},
            {.position = spec(up + 3 * unit_x), .velocity = spec(velocity + throw_velocity)}};
        return Stepped(scenario, algorithm).bodies;
    };
    const std::vector<BodyState> still = run_at({});
    const std::vector<BodyState> moving = run_at(common);

    CAPTURE(seed, algorithm);
    for (std::size_t body = 0; body < still.size(); ++body)
        CHECK(is_near(moving[body].position - common, still[body].position,
                      algorithm == Algorithm::chosen ? 1e-4 : 5e-3));
}

TEST_CASE("the energy account closes in a drum, whatever the threads") {
    const Algorithm algorithm = GENERATE(Algorithm::chosen, Algorithm::substeps);
    const bool is_round = GENERATE(true, false);
    Scenario scenario = on_floor(2, 2, 0.3, 0.6);
    const PolylineSpec square_drum{{{-2, -2}, {2, -2}, {2, 2}, {-2, 2}}, true};
    scenario.walls = {{.type = is_round ? WallTypeSpec{CircleSpec{{0, 0}, 2.0}} : square_drum,
                       .motion = MotionSpec{.spin = 1.0, .center = {0, 0}}}};
    for (int index = 0; index < 8; ++index) {
        const Shape shape = index % 2 == 0 ? box(0.4, 0.4) : Shape{shapes::Sphere{0.25}};
        scenario.bodies.push_back(
            {.position = {0.6 * (index % 4) - 0.9, index < 4 ? -1.2 : -0.6}, .shape = shape});
    }
    const Stepped run(scenario, algorithm);

    CAPTURE(algorithm, is_round);
    CHECK(run.tally.work > 10);
    CHECK(std::abs(run.error) < 0.01 * run.tally.work);
    CHECK(Stepped(scenario, algorithm, 3).tally.work == run.tally.work);
}

}  // namespace carom::testing
