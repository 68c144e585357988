#pragma once

#include <array>
#include <cmath>
#include <cstdlib>

#include "carom/math/random.hpp"
#include "carom/model/build.hpp"

/// The scenes on which the step solver is timed. All but the funnel have walls only from their
/// bounds.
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

/// Boxes, hulls, capsules, cylinders and balls about 1 across, each turned at random, on a lattice
/// in a box.
inline Scenario convex_lattice(int per_side, int layers, int steps) {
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
    return scenario;
}

inline Scene convex_pile(int per_side, int layers, int steps) {
    return build_scene(convex_lattice(per_side, layers, steps));
}

/// 2,000 such bodies above a cone that narrows from 22 across to 7, and the floor 10 below that.
/// The cone has 10 `fineness`^2 triangles.
inline Scene funnel(std::uint32_t fineness, int steps) {
    Scenario scenario = convex_lattice(10, 20, steps);
    const Vec3 middle = horizontal(scenario.bounds->max.value()) / 2;
    scenario.bounds = {.min = middle + Vec3{-12, -12, -20}, .max = middle + Vec3{12, 12, 60}};

    const std::uint32_t around = 5 * fineness;
    std::vector<Vec3> points;
    std::vector<shapes::Mesh::Triangle> triangles;
    for (std::uint32_t ring = 0; ring <= fineness; ++ring) {
        const double down = static_cast<double>(ring) / fineness;
        for (std::uint32_t place = 0; place < around; ++place) {
            const Quaternion turn = rotation_by(2 * pi * place / around * unit_z);
            points.push_back(middle + rotate(turn, {11 - 7.5 * down, 0, -10 * down}));
            if (ring == fineness) continue;
            const std::uint32_t here = ring * around + place;
            const std::uint32_t next = ring * around + (place + 1) % around;
            triangles.push_back({here, next, next + around});
            triangles.push_back({here, next + around, here + around});
        }
    }
    scenario.walls = {{.type = MeshSpec{{std::move(points), std::move(triangles)}}}};
    return build_scene(scenario);
}

}  // namespace carom::benchmark
