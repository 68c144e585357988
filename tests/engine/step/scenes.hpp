#pragma once

#include <memory>

#include "carom/engine/energy_audit.hpp"
#include "carom/engine/step/step_solver.hpp"
#include "carom/engine/totals.hpp"
#include "carom/math/random.hpp"
#include "support/catch.hpp"
#include "support/runs.hpp"

namespace carom::testing {

inline constexpr double g = 10;

inline Shape box(double x, double y, double z = 0) { return shapes::Box{{x, y, z}}; }

inline Scenario in_space(double duration) {
    return {.simulation = {.solver = SolverKind::step, .sample_interval = 1, .duration = duration}};
}

/// Gravity points along the last axis, towards a floor through the origin.
inline Scenario on_floor(int dimensions, double duration, double restitution, double friction) {
    const Vec3 up = dimensions == 2 ? unit_y : unit_z;
    Scenario scenario = in_space(duration);
    scenario.gravity = VectorSpec::of(-g * up, dimensions);
    scenario.defaults = {.restitution = restitution, .friction = Friction{friction}};
    scenario.walls = {
        {.type = PlaneSpec{VectorSpec::of({}, dimensions), VectorSpec::of(up, dimensions)}}};
    return scenario;
}

/// Unit squares, with `rows` in the lowest row.
inline void add_pyramid(Scenario& scenario, int rows, double left = 0) {
    for (int row = 0; row < rows; ++row) {
        for (int place = 0; place < rows - row; ++place)
            scenario.bodies.push_back(
                {.position = {left + 1.05 * (place + row / 2.0), row + 0.5}, .shape = box(1, 1)});
    }
}

inline std::vector<Shape> every_shape() {
    return {
        shapes::Sphere{0.35},
        box(0.7, 0.5, 0.4),
        shapes::Capsule{0.2, 0.5},
        shapes::TaperedCapsule{0.15, 0.25, 0.4},
        shapes::Cylinder{0.3, 0.5},
        shapes::Cone{0.35, 0.6},
        shapes::Ellipsoid{{0.45, 0.3, 0.25}},
        shapes::Hull{{{0.3, 0.3, 0.3}, {0.3, -0.3, -0.3}, {-0.3, 0.3, -0.3}, {-0.3, -0.3, 0.3}}}};
}

/// Bodies of every shape that fall into a bin.
inline Scenario pour(int per_side, int layers, double duration) {
    Scenario scenario = on_floor(3, duration, 0.2, 0.5);
    scenario.walls.clear();
    const double side = 1.1 * per_side + 0.1;
    scenario.bounds = {{0, 0, 0}, {side, side, 3.0 * layers}};
    Random random(1);
    const std::vector<Shape> shapes = every_shape();
    for (int index = 0; index < per_side * per_side * layers; ++index) {
        const int layer = index / per_side / per_side;
        const int row = index / per_side % per_side;
        const Vec3 place = 1.1 * Vec3{index % per_side + 0.55, row + 0.55, 2 * layer + 0.55};
        const Vec3 turn = 3 * random.in_ball(3);
        scenario.bodies.push_back({.position = place,
                                   .shape = shapes[(index * 3 + layer) % shapes.size()],
                                   .orientation = OrientationSpec{rotation_by(turn)}});
    }
    return scenario;
}

enum class Algorithm : std::uint8_t { chosen, substeps, repacked_substeps };

/// A scene without actions, run under the verifier by the algorithm that a test asks for.
struct Stepped : Observer {
    Stepped(const Scenario& scenario, Algorithm algorithm, int threads = 1)
        : scene(build_scene(scenario)),
          solver(make_step_solver({threads, algorithm != Algorithm::chosen,
                                   algorithm == Algorithm::repacked_substeps})) {
        solver->reset(scene, this);
        const EnergyAudit audit(scene, totals_of(*solver));
        Verifier verifier;
        verifier.on_start(*solver);
        constexpr int looks = 7;  // most of them within a step
        for (int look = 1; look <= looks; ++look) {
            solver->advance_to(*scene.settings.duration * (look / double{looks}), false);
            verifier.on_frame(*solver);
        }
        bodies = states_in(*solver);
        tally = solver->tally();
        error = audit.error(totals_of(*solver), tally);
    }

    [[nodiscard]] Interests interests() const override {
        return {.impacts = true, .contact_forces = true, .loads = true};
    }
    void on_impact(std::span<const Collision> rows, const Snapshot& /*state*/) override {
        log.insert(log.end(), rows.begin(), rows.end());
    }

    Scene scene;
    std::unique_ptr<Solver> solver;
    std::vector<BodyState> bodies;  ///< at the end
    std::vector<Collision> log;
    Tally tally;
    double error = 0;  ///< in the energy
};

inline bool is_near(Vec3 got, Vec3 want, double tolerance) {
    UNSCOPED_INFO(got << " for " << want << ", which is off by " << length(got - want));
    return length(got - want) <= tolerance;
}

}  // namespace carom::testing
