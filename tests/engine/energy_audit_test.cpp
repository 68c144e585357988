#include "carom/engine/energy_audit.hpp"

#include "carom/engine/totals.hpp"
#include "support/catch.hpp"
#include "support/runs.hpp"

namespace carom {
namespace {

/// A true run, but for a ball that gains speed, or a tally that claims what it likes.
struct Planted : Snapshot {
    explicit Planted(const Snapshot& run) : honest(run), claims(run.tally()) {}

    [[nodiscard]] const Scene& scene() const override { return honest.scene(); }
    [[nodiscard]] double time() const override { return honest.time(); }
    [[nodiscard]] const Tally& tally() const override { return claims; }
    [[nodiscard]] BodyState body(BodyIndex index) const override {
        BodyState state = honest.body(index);
        state.velocity.x = std::sqrt(square(state.velocity.x) + 2 * gain);
        return state;
    }

    const Snapshot& honest;
    Tally claims;
    double gain = 0;
};

/// A ball of unit mass that bounces along a floor, with 100 in play: 50 of motion and 50 of height.
Scenario bouncing_along(SolverKind solver) {
    return {.simulation = {.solver = solver, .duration = 2},
            .gravity = {0, -10},
            .walls = {{.type = PlaneSpec{{0, 0}, {0, 1}}}},
            .bodies = {{.position = {0, 5}, .velocity = {10, 0}}}};
}

template <class Plant>
std::string verdict_on_planted(SolverKind kind, Plant plant) {
    const Scene scene = build_scene(bouncing_along(kind));
    const std::unique_ptr<Solver> solver = make_solver(kind);
    solver->reset(scene, nullptr);
    Verifier verifier;
    verifier.on_start(*solver);
    solver->advance_to(2, false);
    Planted planted(*solver);
    plant(planted);
    try {
        verifier.on_frame(planted);
    } catch (const VerifyError& error) {
        return error.what();
    }
    return "sound";
}

void check_account(const Scenario& scenario, double work, double lost) {
    const Summary summary = testing::Record(scenario).summary;
    CHECK_THAT(summary.tally.work, WithinAbs(work, 1e-12));
    CHECK_THAT(summary.tally.lost, WithinAbs(lost, 1e-12));
    CHECK_THAT(summary.energy_error, WithinAbs(0, 1e-12));
}

TEST_CASE("a planted gain is caught just past the bound, whatever the solver says of it") {
    const SolverKind solver = GENERATE(SolverKind::event, SolverKind::step);
    const double bound = solver == SolverKind::event ? 1e-7 : 0.5;
    const auto is_caught = [&](auto plant) {
        return verdict_on_planted(solver, plant).find("energy has risen") != std::string::npos;
    };
    CHECK(verdict_on_planted(solver, [&](Planted& run) { run.gain = 0.9 * bound; }) == "sound");
    CHECK(is_caught([&](Planted& run) { run.gain = 1.1 * bound; }));
    CHECK(is_caught([&](Planted& run) { run.claims.energy_added = run.gain = 1.1 * bound; }));
    CHECK(is_caught([&](Planted& run) { run.claims.lost -= run.gain = 1.1 * bound; }));
}

TEST_CASE("each hop widens the bound by a stated amount, and the classic mode has none") {
    Scene scene = build_scene(bouncing_along(SolverKind::event));
    const Totals totals{50, 50};
    const EnergyAudit audit(scene, totals);
    CHECK_THAT(audit.bound(totals, {.hops = 100}) - audit.bound(totals, {}),
               WithinRel(100 * 16 * 10 * 1e-6, 1e-9));

    scene.settings = {.solver = SolverKind::step, .continuous = false};
    CHECK(EnergyAudit(scene, totals).bound(totals, {}) == infinity);
}

TEST_CASE("a ball that hops along a narrow groove stays within the bound") {
    const Summary summary =
        testing::Record(Scenario{.simulation = {.solver = SolverKind::event, .duration = 0.5},
                                 .gravity = {0, -10, 1},
                                 .defaults = {.restitution = 0.0, .friction = Friction{0.001}},
                                 .walls = {{.type = PlaneSpec{{0, 0, 0}, {1, 0.05, 0}}},
                                           {.type = PlaneSpec{{0, 0, 0}, {-1, 0.05, 0}}}},
                                 .bodies = {{.position = {0, 10.02, 0}}}})
            .summary;
    CHECK(summary.tally.hops > 100);
    CHECK(summary.energy_error > summary.energy_error_bound / 4);
    CHECK(summary.energy_error < summary.energy_error_bound);
}

TEST_CASE("an impact loses (1 - e^2) of the energy of approach") {
    const double friction = GENERATE(0.0, 0.5);  // which takes it off the fast path
    check_account({.simulation = {.duration = 2},
                   .defaults = {.restitution = 0.5, .friction = Friction{friction}},
                   .bodies = {{.position = {0, 0}, .velocity = {2, 0}}, {.position = {2, 0}}}},
                  0, 0.75);
}

TEST_CASE("drag takes its share, and the rest_speed what is left") {
    Scenario scenario{.simulation = {.duration = 5},
                      .drag = 1,
                      .bodies = {{.position = {0, 0}, .velocity = {2, 0}}}};
    check_account(scenario, 0, 2 * (1 - std::exp(-10)));
    scenario.simulation.rest_speed = 0.5;
    check_account(scenario, 0, 2);
}

TEST_CASE("a ball that bounces to rest loses the energy of its height") {
    Scenario scenario = bouncing_along(SolverKind::event);
    scenario.defaults.restitution = 0.25;
    check_account(scenario, 0, 45);
}

TEST_CASE("actions after the start are work, and a pocket carries off what it takes") {
    Scenario scenario{
        .simulation = {.duration = 2},
        .bodies = {{.id = "a", .position = {0, 0}}},
        .actions = {{SetSpec{.body = "a", .velocity = {1, 0}}}, {ScaleSpeedSpec{3.0}, 1.0}}};
    check_account(scenario, 4, 0);
    scenario.walls = {{.type = PocketSpec{{3, 0}, 1.0}}};
    check_account(scenario, -0.5, 0);
}

TEST_CASE("lifting a body is work in either solver") {
    const SolverKind solver = GENERATE(SolverKind::event, SolverKind::step);
    const Scenario scenario{.simulation = {.solver = solver, .duration = 2},
                            .gravity = {0, -10},
                            .bodies = {{.id = "a", .position = {0, 5}}},
                            .actions = {{SetSpec{.body = "a", .position = {0, 3}}, 1.0}}};
    CHECK_THAT(testing::Record(scenario).summary.tally.work, WithinAbs(30, 1e-9));
}

TEST_CASE("cloth takes 2/7 of a stunned ball's energy as it slides, and then the rest") {
    Scenario scenario{.table = TableSpec{.cloth = {.sliding = 0.2, .rolling = 0.0}},
                      .bodies = {{.position = {0.3, 0.5}, .velocity = {0.4, 0}, .mass = 1.0}}};
    scenario.simulation.duration = 1;
    check_account(scenario, 0, 0.08 * 2 / 7);

    scenario.table->cloth.rolling = 0.01;
    scenario.simulation.duration = until_rest;
    scenario.bodies[0].spin = {0, 0, 10};
    const double radius = build_scene(scenario).kinds[0].radius;
    check_account(scenario, 0, 0.08 + 0.2 * square(10 * radius));
}

TEST_CASE("a break balances to rounding, and looking at it changes no bit of its account") {
    Scenario scenario{.table = TableSpec{},
                      .bodies = {{.id = "cue", .position = {0.6, 0.7}}},
                      .layouts = {{RackSpec{.gap = 1e-4, .jitter = 4e-5}}},
                      .actions = {{StrikeSpec{.body = "cue", .speed = 7.0, .aim_at = "1"}}}};
    scenario.simulation.impact =
        GENERATE(ImpactLaw::simultaneous, ImpactLaw::sequential, ImpactLaw::hertz);
    scenario.simulation.sample_interval = 0.1;
    const Scene scene = build_scene(scenario);
    const Summary watched = testing::Record(scene).summary;
    CHECK_THAT(watched.energy_error, WithinAbs(watched.tally.energy_added, 1e-12));
    CHECK(Simulation().run(scene).tally.lost == watched.tally.lost);
}

}  // namespace
}  // namespace carom
