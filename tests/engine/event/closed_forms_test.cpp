#include "support/catch.hpp"
#include "support/runs.hpp"

namespace carom {
namespace {

using testing::Record;

const WallSpec level_floor{"floor", PlaneSpec{{0, 0}, {0, 1}}};

Scenario under_gravity(std::vector<BodySpec> bodies, std::vector<WallSpec> walls, double duration) {
    return {.simulation = {.solver = SolverKind::event, .duration = duration},
            .gravity = {0, -10},
            .walls = std::move(walls),
            .bodies = std::move(bodies)};
}

}  // namespace

TEST_CASE("a pair a hundred million radii apart meets where geometry says") {
    const Record run(Scenario{
        .simulation = {.sample_interval = 1, .duration = 2},
        .bodies = {{.position = {-1e8, 0.6}, .velocity = {1e8, 0}}, {.position = {0, 0}}}});
    REQUIRE(run.log.size() == 1);
    CHECK(length(run.log[0].normal - Vec3{0.8, -0.6, 0}) < 1e-7);  // positions round to 1.5e-8
}

TEST_CASE("a falling ball meets a static one at the root of its quartic") {
    const Record run(under_gravity(
        {{.position = {-2.6, 5.8}, .velocity = {2, 0}}, {.position = {0, 0}, .is_static = true}},
        {}, 1.5));
    REQUIRE(run.log.size() == 1);
    CHECK_THAT(run.log[0].time, WithinAbs(1, 1e-14));
    CHECK(length(run.log[0].normal - Vec3{0.6, -0.8, 0}) < 1e-13);
}

TEST_CASE("a lossy ball bounces at the times of a geometric series, and then lies still") {
    const Record run(
        under_gravity({{.position = {0, 5.5}, .restitution = 0.5}}, {level_floor}, 10));
    REQUIRE(run.log.size() > 5);
    for (int bounce = 0; bounce < 5; ++bounce) {
        CHECK_THAT(run.log[bounce].time, WithinAbs(3 - 2 * std::pow(0.5, bounce), 1e-13));
    }
    CHECK(run.log.size() < 20);
    CHECK(run.bodies[0].motion == Motion::resting);
    CHECK_THAT(run.bodies[0].position.y, WithinAbs(0.5, 1e-14));
}

TEST_CASE("a ball slides down a smooth slope at g sin, with nothing in the log") {
    const Record run(
        under_gravity({{.position = {0.3, 0.4}}}, {{"slope", PlaneSpec{{0, 0}, {3, 4}}}}, 2));
    CHECK(run.log.empty());
    CHECK(length(run.bodies[0].velocity - 12 * Vec3{0.8, -0.6, 0}) < 1e-13);
}

TEST_CASE("a ball slides over a joint without a bump, and falls off the end") {
    const Record run(under_gravity({{.position = {-2, 0.5}, .velocity = {4, 0}}},
                                   {{"shelf", PolylineSpec{{{-5, 0}, {0, 0}, {2, 0}}}}}, 2));
    CHECK(run.log.empty());
    CHECK(length(run.bodies[0].position - Vec3{6, -4.5, 0}) < 1e-9);
}

TEST_CASE("a cradle on a floor passes its pulse on, and a stack stands") {
    const Record run(under_gravity({{.position = {-2, 0.5}, .velocity = {1, 0}},
                                    {.position = {0, 0.5}},
                                    {.position = {1, 0.5}},
                                    {.position = {9, 0.5}},
                                    {.position = {9, 1.5}}},
                                   {level_floor}, 3));
    CHECK(run.log.size() == 2);
    CHECK(run.bodies[2].position == Vec3{3, 0.5, 0});
    CHECK(run.bodies[4].position == Vec3{9, 1.5, 0});
}

TEST_CASE("a rough floor brings a sliding disc to roll at two thirds of its speed") {
    const Record run(under_gravity(
        {{.position = {0, 0.5}, .velocity = {3, 0}, .friction = Friction{0.5}}}, {level_floor}, 1));
    CHECK_THAT(run.bodies[0].velocity.x, WithinAbs(2, 1e-4));
    CHECK_THAT(run.bodies[0].spin.z, WithinAbs(-4, 2e-4));
}

TEST_CASE("a ball follows the inside of a circle, and keeps its energy") {
    const Record run(Scenario{.simulation = {.duration = 2 * pi},
                              .walls = {{"rim", CircleSpec{{0, 0}, 2.5}}},
                              .bodies = {{.position = {2, 0}, .velocity = {0, 1}}}});
    CHECK(length(run.bodies[0].position - Vec3{-2, 0, 0}) < 1e-4);
    CHECK_THAT(run.summary.final.energy(), WithinRel(0.5, 1e-12));
}

TEST_CASE("drag stays exact through many epochs, and after a late action") {
    const Record run(Scenario{.simulation = {.sample_interval = 10, .duration = 201},
                              .drag = 0.5,
                              .bodies = {{.id = "ball", .position = {0, 0}, .velocity = {1, 0}}},
                              .actions = {{SetSpec{.body = "ball", .velocity = {0, 1}}, 200}}});
    CHECK(length(run.bodies[0].position - Vec3{2, 2 * (1 - std::exp(-0.5)), 0}) < 1e-13);
    CHECK_THAT(run.bodies[0].velocity.y, WithinRel(std::exp(-0.5), 1e-14));
}

TEST_CASE("walls repeat with a periodic box, and wraps are counted") {
    const Record run(Scenario{.simulation = {.duration = 12},
                              .bounds = BoundsSpec{{0, 0}, {10, 10}, {true}},
                              .walls = {{"fence", PolylineSpec{{{0.25, 4}, {0.25, 6}}}}},
                              .bodies = {{.position = {5, 5}, .velocity = {1, 0}},
                                         {.position = {1, 1}, .velocity = {-3, 0}}}});
    REQUIRE(run.log.size() == 1);
    CHECK_THAT(run.log[0].time, WithinAbs(4.75, 1e-13));
    CHECK_THAT(run.bodies[1].position.x, WithinAbs(5, 1e-12));
    CHECK(run.bodies[1].wraps == Vec3{-4, 0, 0});
}

TEST_CASE("a ball stuns, rolls from 5/7 of its speed, and stops") {
    const Record run(Scenario{.table = TableSpec{.size = {40, 40}},
                              .bodies = {{.position = {20, 20}, .velocity = {1, 0}}}});
    const double sliding = 2 / (7 * 0.2 * 9.81);
    const double rolling = 5.0 / 7 / (0.01 * 9.81);
    CHECK(run.summary.stopped == Stop::rest);
    CHECK_THAT(run.summary.time, WithinRel(sliding + rolling, 1e-14));
    CHECK_THAT(run.bodies[0].position.x,
               WithinAbs(20 + 6.0 / 7 * sliding + 5.0 / 14 * rolling, 1e-13));
}

TEST_CASE("a trace of spin against a rail does not stop the clock") {
    const Record run(Scenario{
        .table = TableSpec{},
        .bodies = {{.position = {0.7, 0.028575}, .velocity = {0, 8e-17}, .spin = {1e-4, 0, 0}}}});
    CHECK(run.summary.tally.events < 20);
    CHECK(run.summary.tally.capped_impacts == 0);
}

}  // namespace carom
