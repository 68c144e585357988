// Arcs, sources, sinks and materials by pair in the event solver.

#include <cmath>
#include <string>

#include "carom/math/random.hpp"
#include "support/catch.hpp"
#include "support/runs.hpp"
#include "support/scenes.hpp"

namespace carom {
namespace {

using testing::Record;

/// The slow twin: the first of many small steps at which a falling ball overlaps an arc.
double first_overlap(const walls::Arc& arc, const BodyState& ball, double radius, Vec3 gravity,
                     double step, double duration) {
    for (int count = 0; count * step <= duration; ++count) {
        const double time = count * step;
        const Vec3 position = ball.position + time * (ball.velocity + time / 2 * gravity);
        if (length(position - arc.nearest_to(position)) < radius) return time;
    }
    return infinity;
}

TEST_CASE("event: a ball meets an arc where a march in small steps does") {
    constexpr double step = 1e-3;
    Random random(1);
    int hits = 0;
    for (int trial = 0; trial < 300; ++trial) {
        CAPTURE(trial);
        const double from = 360 * random.uniform();
        const double to = from + 10 + 340 * random.uniform();
        const double radius = trial % 5 == 0 ? 1.2 : 0.2;
        const Vec3 gravity{0, trial % 2 == 0 ? 0 : -2.0, 0};
        BodyState ball;
        for (int axis = 0; axis < 2; ++axis) ball.position[axis] = radius + 0.8 * random.normal();
        for (int axis = 0; axis < 2 && trial % 3 != 0; ++axis)
            ball.velocity[axis] = random.normal();
        const double expected =
            first_overlap(walls::Arc::between({}, 1, from, to), ball, radius, gravity, step, 2);
        if (expected == 0) continue;

        Scenario scenario{.simulation = {.sample_interval = 1, .duration = 2}};
        scenario.gravity = VectorSpec::of(gravity, 2);
        scenario.walls = {{"", ArcSpec{{0, 0}, 1, from, to}}};
        scenario.bodies = {{.position = VectorSpec::of(ball.position, 2),
                            .velocity = VectorSpec::of(ball.velocity, 2),
                            .radius = radius}};
        const Record run(scenario);
        REQUIRE(run.log.empty() == (expected == infinity));
        if (run.log.empty()) continue;
        CHECK_THAT(run.log[0].time, WithinAbs(expected - step / 2, step / 2));
        ++hits;
    }
    CHECK(hits > 50);
}

TEST_CASE("event: a ball that falls in past the tip of an arc meets its inside in time") {
    const Record run(scene_in(R"({
        "simulation": {"duration": 0.5}, "gravity": [0, -10],
        "walls": [{"type": "arc", "center": [0, 0], "radius": 0.8, "from_deg": 190, "to_deg": 370}],
        "bodies": [{"position": [0.48, 0.39], "radius": 0.2}]})"));

    REQUIRE_FALSE(run.log.empty());
    CHECK_THAT(run.log[0].time, WithinAbs(std::sqrt((0.39 + 0.36) / 5), 1e-14));
}

TEST_CASE("event: a ball that slides along a stadium's side follows it round the bend") {
    const Record run(scene_in(R"({
        "simulation": {"duration": 5.141592653589793},
        "walls": [{"type": "arc", "center": [1, 0], "radius": 1.1, "from_deg": -90, "to_deg": 90},
                  {"type": "arc", "center": [-1, 0], "radius": 1.1, "from_deg": 90, "to_deg": 270},
                  {"type": "polyline", "points": [[-1, 1.1], [1, 1.1]]},
                  {"type": "polyline", "points": [[-1, -1.1], [1, -1.1]]}],
        "bodies": [{"position": [0, -1], "radius": 0.1, "velocity": [1, 0]}]})"));

    CHECK(length(run.bodies[0].position - unit_y) < 1e-3);
    CHECK_THAT(length(run.bodies[0].velocity), WithinAbs(1, 1e-9));
}

TEST_CASE("event: a ball that slides on a floor follows an upright arc") {
    const Record run(scene_in(R"({
        "simulation": {"duration": 3.141592653589793}, "gravity": [0, 0, -10],
        "walls": [{"type": "arc", "center": [0, 0], "radius": 1.5, "from_deg": 0, "to_deg": 360},
                  {"type": "plane", "point": [0, 0, 0], "normal": [0, 0, 1]}],
        "bodies": [{"position": [1, 0, 0.5], "velocity": [0, 1, 0]}]})"));

    CHECK(run.summary.tally.capped_impacts == 0);
    CHECK(length(run.bodies[0].position - Vec3{-1, 0, 0.5}) < 1e-3);
}

TEST_CASE("event: a sink that moves takes a ball when its centre crosses") {
    const Record run(scene_in(R"({
        "simulation": {"solver": "event", "duration": 1},
        "walls": [{"type": "sink", "point": [0, 0], "normal": [1, 0],
                   "motion": {"oscillation": {"amplitude": [2, 0], "frequency": 1}}}],
        "bodies": [{"position": [1, 0]}]})"));

    REQUIRE(run.log.size() == 1);
    CHECK_THAT(run.log[0].time, WithinAbs(1.0 / 12, 1e-14));
    CHECK(run.bodies[0].pocket == 0U);
}

TEST_CASE("event: a ball falls once a sink has taken the rider under it") {
    const Record run(scene_in(R"({
        "simulation": {"solver": "event", "duration": 1.2}, "gravity": [0, -10],
        "defaults": {"velocity": [0, -1]},
        "walls": [{"type": "sink", "point": [0, -0.5], "normal": [0, 1]},
                  {"type": "plane", "point": [0, 0], "normal": [0, 1],
                   "motion": {"velocity": [0, -1]}}],
        "bodies": [{"position": [0, 0.5]}, {"position": [0, 1.5]}]})"));

    CHECK(run.bodies[0].pocket == 0U);
    CHECK_THAT(run.bodies[1].velocity.y, WithinAbs(-3, 1e-12));
}

TEST_CASE("event: a stream costs the same number of events a ball, however many have passed") {
    const auto events_each = [](int count) {
        const Record run(scene_in(R"({
            "simulation": {"duration": "rest", "sample_interval": 100},
            "walls": [{"type": "sink", "point": [20, 0], "normal": [-1, 0]}],
            "layouts": [{"type": "source", "rate": 2, "position": [0, 0], "count": )" +
                                  std::to_string(count) +
                                  R"(, "body": {"radius": 0.1, "velocity": [1, 0]}}]})"));
        CHECK(run.summary.tally.pocketed.size() == static_cast<std::size_t>(count));
        CHECK_THAT(run.summary.time, WithinAbs((count - 1) / 2.0 + 20, 1e-9));
        return static_cast<double>(run.summary.tally.events) / count;
    };

    CHECK_THAT(events_each(4000), WithinRel(events_each(2000), 0.05));
}

TEST_CASE("event: two gases that do not collide move as each does alone") {
    const int count = GENERATE(5, 40);  // without shells and with
    const auto gases = [&](bool both) {
        Scenario scenario{.simulation = {.sample_interval = 1, .duration = 1.5}};
        scenario.bounds = {.min = {0, 0}, .max = {12, 12}};
        scenario.pairs = {{.between = {"air", "ghost"}, .collide = false}};
        scenario.walls = {{"", PolylineSpec{{{-1, 6.1}, {13, 6.1}}}}};
        scenario.walls[0].material = "ghost";
        Random random(5);
        for (const char* material : {"air", "ghost"}) {
            for (int ball = 0; ball < count; ++ball) {
                const int row = ball / 10;
                scenario.bodies.push_back({.position = {1.0 + ball % 10, 1.0 + row},
                                           .velocity = {2 * random.normal(), 3},
                                           .radius = 0.3});
                scenario.bodies.back().material = material;
            }
        }
        if (!both) {
            scenario.bodies.resize(count);
            scenario.pairs.clear();
            scenario.walls.clear();
        }
        return Record(scenario);
    };
    const Record alone = gases(false);
    const Record together = gases(true);

    CHECK(together.log.size() > alone.log.size());
    for (std::size_t ball = 0; ball < alone.bodies.size(); ++ball)
        CHECK(length(together.bodies[ball].position - alone.bodies[ball].position) < 1e-8);
}

}  // namespace
}  // namespace carom
