#include "engine/step/scenes.hpp"

namespace carom::testing {

namespace {

/// A coin of radius 0.04 that rolls on its rim with its centre at rest.
Scenario precessing_coin(double timestep) {
    Scenario scenario = on_floor(3, 0.5, 0, 0.8);
    scenario.simulation.timestep = timestep;
    const double tilt = pi / 12;
    const double radius = 0.04;
    const double thickness = 1e-4;
    const double rate = 2 * std::sqrt(g * std::sin(tilt) / radius);  // about the line to the floor
    scenario.bodies = {
        {.position = {0, 0, radius * std::sin(tilt) + thickness / 2 * std::cos(tilt)},
         .spin = rate * Vec3{-std::cos(tilt), 0, std::sin(tilt)},
         .shape = Shape{shapes::Cylinder{radius, thickness}},
         .orientation = OrientationSpec{rotation_by(tilt * unit_y)}}};
    return scenario;
}

Scenario rocking_ellipse(double duration, double timestep) {
    Scenario scenario = on_floor(2, duration, 1, 0);
    scenario.simulation.timestep = timestep;
    scenario.bodies = {{.position = {0, std::hypot(std::sin(0.3), 0.5 * std::cos(0.3))},
                        .shape = Shape{shapes::Ellipsoid{{1, 0.5}}},
                        .angle_deg = 0.3 * 180 / pi}};
    return scenario;
}

}  // namespace

TEST_CASE("a coin precesses at its tilt, and keeps its energy") {
    const Record run(precessing_coin(0.005));
    CHECK_THAT(run.bodies[0].position.z, WithinRel(0.04 * std::sin(pi / 12), 0.01));
    CHECK_THAT(run.summary.final.energy(), WithinRel(run.summary.initial.energy(), 1e-3));
}

TEST_CASE("an ellipse rocks on with no drift in its energy") {
    const Summary summary = Record(rocking_ellipse(60, 0.01)).summary;
    CHECK_THAT(summary.energy_error, WithinAbs(0, 2e-3));  // of 0.6 in the rocking
    CHECK(summary.tally.lost < 1e-6);
}

TEST_CASE("the error of rolling on a curve falls as the square of the timestep") {
    const auto angle_with = [](double timestep) {
        return angle_about_z(Record(rocking_ellipse(2, timestep)).bodies[0].orientation);
    };
    const double truth = angle_with(0.0005);
    CHECK_THAT((angle_with(0.008) - truth) / (angle_with(0.004) - truth), WithinAbs(4, 0.3));
}

TEST_CASE("a spinning egg rises as it does with a far smaller timestep") {
    const auto height_with = [](double timestep) {
        Scenario scenario = on_floor(3, 0.3, 0.3, 0.3);
        scenario.simulation.timestep = timestep;
        scenario.bodies = {{.position = {0, 0, 0.0201},
                            .spin = {0, 0, 100},
                            .shape = Shape{shapes::Ellipsoid{{0.02, 0.02, 0.03}}},
                            .orientation = OrientationSpec{AxisAngle{{1, 0, 0}, 88}}}};
        return Record(scenario).bodies[0].position.z;
    };
    CHECK_THAT(height_with(0.01), WithinAbs(height_with(0.0001), 1e-4));
}

TEST_CASE("a bead in a circle keeps its energy and its period") {
    const double period = 2 * pi * std::sqrt(2 / g) * 1.0731820071;  // of a swing of 60 degrees
    Scenario scenario = on_floor(2, 3 * period, 0, 0);
    scenario.walls = {{.type = CircleSpec{{0, 0}, 2.5}}};
    scenario.bodies = {{.position = {std::sqrt(3), -1}}};
    CHECK(is_near(Record(scenario).bodies[0].position, {std::sqrt(3), -1}, 1e-4));
}

TEST_CASE("a sliding box stops where Coulomb says, and is logged once") {
    Scenario scenario = on_floor(3, until_rest, 0, 0.5);
    scenario.bodies = {{.position = {0, 0, 0.25}, .velocity = {3, 4, 0}, .shape = box(1, 1, 0.5)}};
    const Record run(scenario);
    CHECK(is_near(run.bodies[0].position, {1.5, 2, 0.25}, 1e-4));
    CHECK(run.log.size() == 1);
    CHECK_THAT(run.summary.tally.lost, WithinRel(12.5, 1e-6));
}

TEST_CASE("a skidding sphere rolls at five sevenths, and has lost two sevenths") {
    const Algorithm algorithm = GENERATE(Algorithm::chosen, Algorithm::substeps);
    Scenario scenario = on_floor(3, 2, 0, 0.3);
    scenario.bodies = {{.position = {0, 0, 0.5}, .velocity = {7, 0, 0}}};
    const Stepped run(scenario, algorithm);
    const double tolerance = algorithm == Algorithm::chosen ? 1e-6 : 1e-3;
    CHECK(is_near(run.bodies[0].velocity, {5, 0, 0}, tolerance));
    CHECK_THAT(run.tally.lost, WithinRel(7, tolerance));
}

TEST_CASE(
    "rolling friction holds a ball on a slope up to its limit, and slows it evenly past that") {
    const Algorithm algorithm = GENERATE(Algorithm::chosen, Algorithm::substeps);
    const int dimensions = GENERATE(2, 3);
    const double slope = GENERATE(0.9, 1.5) * 0.01;
    const Vec3 up = dimensions == 2 ? unit_y : unit_z;
    Scenario scenario = on_floor(dimensions, 1, 0, 0.6);
    scenario.gravity = VectorSpec::of(g * (slope * unit_x - up), dimensions);
    scenario.defaults.rolling_friction = 0.005;
    scenario.bodies = {{.position = VectorSpec::of(0.5 * up, dimensions)}};
    const double acceleration =
        std::max(0.0, g * (slope - 0.01) / (1 + ball_inertia_factor(dimensions)));
    CAPTURE(algorithm, dimensions, slope);
    CHECK_THAT(Stepped(scenario, algorithm).bodies[0].velocity.x, WithinAbs(acceleration, 1e-4));
}

TEST_CASE("spinning friction slows a spin evenly, and nothing else does") {
    const Algorithm algorithm = GENERATE(Algorithm::chosen, Algorithm::substeps);
    const double length = GENERATE(0.0, 0.01);
    Scenario scenario = on_floor(3, 1, 0, 0.6);
    scenario.defaults.spinning_friction = length;
    scenario.bodies = {{.position = {0, 0, 0.5}, .spin = {0, 0, 20}}};
    CHECK(
        is_near(Stepped(scenario, algorithm).bodies[0].spin, {0, 0, 20 - length * g / 0.1}, 1e-3));
}

}  // namespace carom::testing
