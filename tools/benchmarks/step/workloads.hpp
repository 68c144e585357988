#pragma once

#include <array>
#include <cmath>
#include <cstdlib>

#include "carom/math/random.hpp"
#include "carom/model/build.hpp"

/// The scenes on which the step solver is timed. All have walls only from their bounds.
namespace carom::benchmark {

inline Scenario stepped(double timestep, int steps) {
    Scenario scenario;
    scenario.simulation.solver = SolverKind::step;
    scenario.simulation.timestep = timestep;
    scenario.simulation.duration = steps * timestep;
    return scenario;
}

/// Elastic discs of radius 0.5 at speed 3, covering 0.3 of a square.
inline Scene disc_gas(int per_side, int steps) {
    const double pitch = std::sqrt(pi / 4 / 0.3);
    Scenario scenario = stepped(1.0 / 120, steps);
    scenario.bounds = {.min = {0, 0}, .max = {per_side * pitch, per_side * pitch}};
    Random random(1);
    for (int row = 0; row < per_side; ++row) {
        for (int column = 0; column < per_side; ++column) {
            scenario.bodies.push_back({.position = {(column + 0.5) * pitch, (row + 0.5) * pitch},
                                       .velocity = VectorSpec::polar(3, random.uniform(0, 360))});
        }
    }
    return build_scene(scenario);
}

/// Unit squares in rows that each have one fewer, touching; 100 rows hold 5,050.
inline Scene box_pyramid(int rows, int steps) {
    Scenario scenario = stepped(1.0 / 60, steps);
    scenario.gravity = {0, -10};
    scenario.bounds = {.min = {-1.0 * rows, 0}, .max = {1.0 * rows, 2.0 * rows}};
    scenario.defaults = {
        .shape = Shape{shapes::Box{{1, 1, 0}}}, .restitution = 0, .friction = Friction{0.6}};
    for (int row = 0; row < rows; ++row) {
        for (int place = 0; place < rows - row; ++place) {
            scenario.bodies.push_back({.position = {place + (row - rows + 1) / 2.0, row + 0.5}});
        }
    }
    return build_scene(scenario);
}

/// An icosahedron, drawn out a little along each axis.
inline shapes::Hull pebble() {
    shapes::Hull hull;
    for (const double one : {-0.27, 0.27}) {
        for (const double other : {-0.44, 0.44}) {
            hull.points.insert(hull.points.end(),
                               {{0, one, 1.2 * other}, {one, other, 0}, {other, 0, 1.2 * one}});
        }
    }
    return hull;
}

/// Boxes, hulls, capsules, cylinders and balls about 1 across, each turned at random, dropped from
/// a lattice into a box.
inline Scene convex_pile(int per_side, int layers, int steps) {
    constexpr double pitch = 1.35;
    const std::array<Shape, 5> mix{shapes::Box{{0.9, 0.7, 0.6}}, pebble(),
                                   shapes::Capsule{0.3, 0.6}, shapes::Cylinder{0.4, 0.8},
                                   shapes::Sphere{0.45}};
    Scenario scenario = stepped(1.0 / 60, steps);
    scenario.gravity = {0, 0, -10};
    scenario.bounds = {.min = {0, 0, 0},
                       .max = {per_side * pitch, per_side * pitch, 2 * layers * pitch}};
    scenario.defaults = {.restitution = 0, .friction = Friction{0.5}};
    Random random(1);
    for (int index = 0; index < per_side * per_side * layers; ++index) {
        const std::div_t layer = std::div(index, per_side * per_side);
        const std::div_t row = std::div(layer.rem, per_side);
        const Vec3 axis{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
        const AxisAngle turn{axis, random.uniform(0, 360)};
        scenario.bodies.push_back(
            {.position = pitch * Vec3{row.rem + 0.5, row.quot + 0.5, layer.quot + 0.5},
             .shape = mix[random.below(mix.size())],
             .orientation = OrientationSpec{turn}});
    }
    return build_scene(scenario);
}

}  // namespace carom::benchmark
