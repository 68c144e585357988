#include <functional>

#include "carom/engine/frame_clock.hpp"
#include "carom/model/problem.hpp"
#include "support/catch.hpp"
#include "support/runs.hpp"

namespace carom {
namespace {

/// A scene's first state, for a test to tamper with.
struct Tampered : Snapshot {
    explicit Tampered(const Scenario& scenario) : built(build_scene(scenario)) {
        for (BodyIndex body = 0; body < built.body_count(); ++body)
            bodies.push_back(built.initial_state(body));
    }
    [[nodiscard]] const Scene& scene() const override { return built; }
    [[nodiscard]] double time() const override { return 0; }
    [[nodiscard]] BodyState body(BodyIndex index) const override { return bodies[index]; }
    [[nodiscard]] const Tally& tally() const override { return counts; }

    Scene built;
    std::vector<BodyState> bodies;
    Tally counts;
};

std::string verdict_on(const std::function<void(BodyState&)>& tamper) {
    Tampered state(
        Scenario{.bounds = BoundsSpec{{-9, -9}, {9, 9}},
                 .walls = {{"pen", PolylineSpec{{{4, 4}, {8, 4}, {8, 8}, {4, 8}}, true}}},
                 .bodies = {{.id = "a", .position = {0, 0}, .velocity = {1, 0}},
                            {.id = "b", .position = {2, 0}}}});
    Verifier verifier;
    verifier.on_start(state);
    tamper(state.bodies[0]);
    try {
        verifier.on_frame(state);
    } catch (const VerifyError& error) {
        return error.what();
    }
    return "sound";
}

}  // namespace

TEST_CASE("frame times read as typed") {
    CHECK(FrameClock(0, 0.1)[3] == 0.3);
    CHECK(FrameClock(0.7, 0.01)[35] == 1.05);
    CHECK(FrameClock(0, 1.0 / 60)[111] == 1.85);
    CHECK(FrameClock(-1e-9, 1e-10)[13] == 3e-10);
    CHECK(FrameClock(pi, 0.5)[4] == pi + 2);
}

TEST_CASE("frames fall at each interval and once at the end") {
    Scenario scenario{.simulation = {.timestep = 0.1, .duration = 0.25},
                      .bodies = {{.position = {0, 0}}}};
    CHECK(testing::Record(scenario).frame_times == std::vector{0.0, 0.1, 0.2, 0.25});
    scenario.simulation.duration = 0.3;
    CHECK(testing::Record(scenario).frame_times == std::vector{0.0, 0.1, 0.2, 0.3});
}

TEST_CASE("a timed action keeps its time while an earlier one waits for rest") {
    const testing::Record run(
        Scenario{.simulation = {.duration = until_rest, .rest_speed = 0.5},
                 .drag = 1,
                 .bodies = {{.id = "ball", .position = {0, 0}, .velocity = {1, 0}}},
                 .actions = {{SetSpec{.body = "ball", .velocity = {0, 1}}, until_rest},
                             {SetSpec{.body = "ball", .velocity = {2, 0}}, 0.5}}});
    CHECK(run.summary.actions_done == 2);
    CHECK_THAT(run.summary.time, WithinRel(0.5 + std::log(4) + std::log(2), 1e-14));
    CHECK(length(run.bodies[0].position - Vec3{1 - std::exp(-0.5) + 1.5, 0.5, 0}) < 1e-14);
}

TEST_CASE("the verifier names each kind of fault") {
    const auto says = [](const char* words, const std::function<void(BodyState&)>& tamper) {
        const std::string verdict = verdict_on(tamper);
        CAPTURE(verdict);
        CHECK(verdict.find(words) != std::string::npos);
    };
    says("sound", [](BodyState& body) { body.position.x = 1; });
    says("not finite", [](BodyState& body) { body.velocity.y = infinity; });
    says(R"("a" and "b" overlap)", [](BodyState& body) { body.position.x = 1.00001; });
    says("xmin", [](BodyState& body) { body.position.x = -20; });
    says("closed polyline", [](BodyState& body) { body.position = {6, 6, 0}; });
    says("energy has risen", [](BodyState& body) { body.spin.z = 1e-3; });
    says("energy has fallen", [](BodyState& body) { body.velocity.x = 1 - 1e-7; });
    says("the momentum", [](BodyState& body) { body.velocity.y = 1e-7; });
    says("angular momentum", [](BodyState& body) { body.position.y = 1e-6; });
}

}  // namespace carom
