#include "support/catch.hpp"
#include "support/runs.hpp"

namespace carom {
namespace {

using testing::Record;

constexpr double pool_radius = 0.028575;
constexpr double nose_height = 0.036576;
constexpr double fall = 9.81;

Scenario thrown(Vec3 position, Vec3 velocity, double duration = until_rest) {
    Scenario scenario;
    scenario.simulation.duration = duration;
    scenario.table = {.cloth = {0.2, 0.01},
                      .cushion = {.restitution = 0.8, .friction = 0},
                      .model = TableModel::full};
    scenario.bodies = {{.position = position, .velocity = velocity}};
    return scenario;
}

std::string fate_of(const Scenario& scenario) {
    const Scene scene = build_scene(scenario);
    const std::optional<WallIndex> pocket = Record(scene).bodies[0].pocket;
    return pocket ? scene.walls[*pocket].id : "on the table";
}

}  // namespace

TEST_CASE("a ball bounces on the slate with its restitution, and friction takes mu J") {
    const double time = std::sqrt(2 * 0.2 / fall);
    const Record run(thrown({0.3, 0.6, pool_radius + 0.2}, {3, 0, 0}, time + 0.01));
    const double speed = fall * time;
    REQUIRE(run.log.size() == 1);
    CHECK(run.log[0].kind == CollisionKind::cloth);
    CHECK_THAT(run.log[0].time, WithinRel(time, 1e-14));
    CHECK(run.bodies[0].motion == Motion::flying);
    CHECK_THAT(run.bodies[0].velocity.z, WithinRel(0.5 * speed - fall * 0.01, 1e-12));
    CHECK_THAT(run.bodies[0].velocity.x, WithinRel(3 - 0.2 * 1.5 * speed, 1e-12));
    CHECK_THAT(run.summary.energy_error, WithinAbs(0, 1e-14));
}

TEST_CASE("a hop is dropped if it would be under a tenth of a millimetre high") {
    const auto [hop, landings] = GENERATE(std::pair{0.99e-4, 1U}, std::pair{1.01e-4, 2U});
    const Record run(thrown({1, 0.6, pool_radius + 4 * hop}, {}));
    CHECK(run.log.size() == landings);
    CHECK(run.bodies[0].position.z == pool_radius);
}

TEST_CASE("a raised cue bounces the ball off the slate") {
    Scenario scenario = thrown({0.5, 0.6, pool_radius}, {}, 0);
    scenario.actions = {{StrikeSpec{.body = "b0", .speed = 3, .elevation_deg = 30}}};
    const double speed = 2 * 3 / (1 + 0.170097 / 0.567);
    CHECK_THAT(Record(scenario).bodies[0].velocity.z, WithinRel(0.5 * speed / 2, 1e-12));
}

TEST_CASE("a ball in the air meets the nose along the true normal") {
    // It is at the top of its path, with its centre 30 degrees above the nose, as it arrives.
    const double time = 0.02;
    const Vec3 there{0.6, pool_radius * std::sqrt(0.75), nose_height + pool_radius / 2};
    const Record run(
        thrown(there + Vec3{0, time, -fall * time * time / 2}, {0, -1, fall * time}, time + 1e-3));
    REQUIRE(run.log.size() == 1);
    CHECK(run.log[0].kind == CollisionKind::cushion);
    CHECK_THAT(run.log[0].time, WithinAbs(time, 1e-12));
    CHECK(length(run.log[0].point - Vec3{0.6, 0, nose_height}) < 1e-12);
    CHECK_THAT(run.bodies[0].velocity.y, WithinAbs(-1 + 1.8 * 0.75, 1e-10));
}

TEST_CASE("the log has the true point and normal of a cushion that a rolling ball meets") {
    const Collision row = Record(thrown({0.6, 0.1, pool_radius}, {0, -1, 0}, 0.2)).log.at(0);
    CHECK_THAT(row.point.z, WithinRel(nose_height, 1e-14));
    CHECK_THAT(row.normal.z, WithinRel(nose_height / pool_radius - 1, 1e-14));
}

TEST_CASE("a flight ends in a pocket, off the table or on the cloth") {
    CHECK(fate_of(thrown({1.27, -0.06, 0.3}, {})) == "side-ymin");
    CHECK(fate_of(thrown({1.27, 0.2, 0.3}, {0, -3, 0.5})) == "off-table");
    CHECK(fate_of(thrown({0.6, -0.001, 0.3}, {})) == "off-table");
    CHECK(fate_of(thrown({0.6, 0.01, 0.1}, {})) == "on the table");
    CHECK(fate_of(thrown({0.6, -0.2, 0.3}, {0, 1.5, 0})) == "on the table");

    // It would clear the whole circle, but is too low to clear the back of the pocket.
    CHECK(fate_of(thrown({1.27, 0.05, pool_radius}, {0, -8, 0.3})) == "side-ymin");
    // It is balanced on the nose.
    CHECK(fate_of(thrown({0.6, 0, 0.07}, {})) == "off-table");
}

TEST_CASE("a ball that flies into another sends it off along their line of centres") {
    Scenario scenario = thrown({1 - 1.6 * pool_radius, 0.6, 2.2 * pool_radius}, {2, 0, 0}, 0.001);
    scenario.bodies.push_back({.position = {1, 0.6}});
    const Record run(scenario);
    REQUIRE_FALSE(run.log.empty());
    CHECK(length(run.log[0].normal - Vec3{0.8, 0, -0.6}) < 1e-3);
    CHECK(run.bodies[0].velocity.z > 0.5);
    CHECK(run.bodies[1].velocity.x > 1);
    CHECK(run.bodies[1].position.z == pool_radius);  // the slate has held it up
}

TEST_CASE("a jitter of a tenth of a micrometre hardly changes a break") {
    Scenario scenario = thrown({1.8, 0.635, pool_radius}, {10, 0, 0}, 0.008);
    scenario.layouts = {{RackSpec{.pattern = RackPattern::eight_ball}}};
    const Record perfect(scenario);
    scenario.layouts = {{RackSpec{.pattern = RackPattern::eight_ball, .jitter = 1e-7}}};
    const Record jittered(scenario);
    for (std::size_t ball = 0; ball < perfect.bodies.size(); ++ball)
        CHECK(length(perfect.bodies[ball].velocity - jittered.bodies[ball].velocity) < 0.1);
}

}  // namespace carom
