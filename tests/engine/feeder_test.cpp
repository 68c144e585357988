#include "carom/engine/feeder.hpp"

#include "carom/engine/totals.hpp"
#include "support/catch.hpp"
#include "support/runs.hpp"

namespace carom {
namespace {

/// Ball k appears at t = k, and goes into the sink 2.5 later.
Scene stream_of_balls(SolverKind solver) {
    Scenario scenario{.simulation = {.solver = solver, .sample_interval = 1, .duration = 4.25}};
    scenario.walls = {{.type = SinkSpec{{5, 0}, {-1, 0}}}};
    scenario.layouts = {
        {SourceSpec{.count = 9, .rate = 1, .position = {0, 0}}, {.velocity = {2, 0}}}};
    return build_scene(scenario);
}

struct Registrar : Observer {
    void on_entry(BodyIndex body, const Snapshot& state) override {
        entries.emplace_back(body, state.time());
    }
    void on_frame(const Snapshot& state) override { counts.push_back(state.present().size()); }

    std::vector<std::pair<BodyIndex, double>> entries;
    std::vector<std::size_t> counts;
};

}  // namespace

TEST_CASE("an observer is told of each entry, and sees only the bodies present") {
    const Scene scene = stream_of_balls(GENERATE(SolverKind::event, SolverKind::step));
    Registrar registrar;
    const std::vector<Observer*> observers{&registrar};
    Simulation simulation;
    for (int run = 0; run < 2; ++run) {  // the solver is used again
        registrar = {};
        simulation.run(scene, observers);
        CHECK(registrar.entries ==
              decltype(registrar.entries){{0, 0}, {1, 1}, {2, 2}, {3, 3}, {4, 4}});
        CHECK(registrar.counts == std::vector<std::size_t>{1, 2, 3, 3, 3, 3});
    }
}

TEST_CASE("a program that steers a solver and a feeder gets the bits of a simulation") {
    const Scene scene = stream_of_balls(GENERATE(SolverKind::event, SolverKind::step));
    const std::unique_ptr<Solver> solver = make_solver(scene.settings.solver);
    solver->reset(scene, nullptr);
    Feeder feeder(*solver, nullptr);
    while (feeder.next_time() <= *scene.settings.duration) {
        solver->advance_to(feeder.next_time(), false);
        feeder.feed();
    }
    solver->advance_to(*scene.settings.duration, false);

    CHECK(solver->present().size() == 3);
    CHECK(digest_of(*solver) == testing::Record(scene).summary.digest);
}

}  // namespace carom
