#include <numbers>

#include "carom/impact/cue.hpp"
#include "carom/impact/cushion.hpp"
#include "carom/impact/hertz.hpp"
#include "carom/math/constants.hpp"
#include "carom/math/random.hpp"
#include "carom/math/rotation.hpp"
#include "carom/model/presets.hpp"
#include "support/catch.hpp"
#include "support/clusters.hpp"

// The cushions, the cue and the hertz law.
namespace carom {
namespace {

constexpr double pool_radius = 0.028575;

Table table_with(CushionModel model) {
    Table table = equipment_of(TablePreset::pool_9ft).table;
    table.cushion.model = model;
    return table;
}

StruckMotion off_cushion(const Table& table, StruckMotion ball) {
    bounce_off_cushion(table, pool_radius, unit_x, ball.velocity, ball.spin);
    return ball;
}

double energy_of_ball(const StruckMotion& ball) {
    return length_squared(ball.velocity) / 2 + length_squared(pool_radius * ball.spin) / 5;
}

/// Mathavan's equations, in the smallest and plainest steps.
StruckMotion slow_mathavan(const Table& table, StruckMotion ball) {
    Vec3& v = ball.velocity;
    Vec3& w = ball.spin;
    const double sine = table.cushion.height / pool_radius - 1;
    const Vec3 nose{std::sqrt(1 - sine * sine), 0, sine};
    const double step = v.x / 20'000;
    double compression = 0;
    for (double rebound = 0; rebound <= square(table.cushion.restitution) * compression;) {
        const Vec3 slip = tangential(v + pool_radius * cross(w, nose), nose);
        const Vec3 force = -nose - table.cushion.friction * unit(slip);
        const Vec3 cloth = table.cloth.sliding * force.z * unit(v + pool_radius * cross(unit_z, w));
        (v.x > 0 ? compression : rebound) += std::abs(dot(v, nose)) * step;
        v += step * (horizontal(force) + cloth);
        w += step * 2.5 / pool_radius * (cross(nose, force) - cross(unit_z, cloth));
    }
    return ball;
}

actions::Strike plain_strike() { return {.speed = 2, .cue = {.mass = 3, .end_mass = 0.03}}; }

bool finishes_by_hertz(Cluster& cluster, std::uint32_t max_rounds = 1000) {
    return HertzLaw().resolve(cluster, 1e-12, max_rounds, false).finished;
}

}  // namespace

TEST_CASE("a level, smooth cushion reflects a ball with its restitution, in every model") {
    Table table =
        table_with(GENERATE(CushionModel::rigid, CushionModel::compliant, CushionModel::mathavan));
    table.cushion.height = pool_radius;
    table.cushion.friction = 0;
    StruckMotion ball{{2, 1, 0}, {5, 6, 7}};
    CHECK_THAT(bounce_off_cushion(table, pool_radius, unit_x, ball.velocity, ball.spin),
               WithinRel(3.7, 1e-12));
    CHECK(length(ball.velocity - Vec3{-1.7, 1, 0}) < 1e-12);
    CHECK(length(ball.spin - Vec3{5, 6, 7}) < 1e-12);
}

TEST_CASE("a level, gripping cushion leaves a ball rolling along it") {
    Table table = table_with(CushionModel::rigid);
    table.cushion = {CushionModel::rigid, 1, 10, pool_radius};
    const StruckMotion ball = off_cushion(table, {{1, 0.7, 0}, {}});
    CHECK(length(ball.velocity - Vec3{-1, 0.5, 0}) < 1e-15);
    CHECK_THAT(ball.spin.z * pool_radius, WithinAbs(-0.5, 1e-15));
}

TEST_CASE("a compliant cushion that slides throughout is the rigid one") {
    const StruckMotion glancing{{0.3, 3, 0}, {0, 0, 40}};
    CHECK(length(off_cushion(table_with(CushionModel::compliant), glancing).velocity -
                 off_cushion(table_with(CushionModel::rigid), glancing).velocity) < 1e-6);
}

TEST_CASE("the mathavan cushion agrees with a slow twin at any speed") {
    const Table table = table_with(CushionModel::mathavan);
    Random random(3);
    for (int shot = 0; shot < 20; ++shot) {
        const double speed = shot % 2 == 0 ? 3 : 1e-4;
        const Vec3 velocity = speed * direction_degrees(random.uniform(-80, 80));
        const Vec3 rim = shot % 4 < 2 ? cross(unit_z, velocity) : speed * random.in_ball(3);
        const StruckMotion got = off_cushion(table, {velocity, rim / pool_radius});
        const StruckMotion want = slow_mathavan(table, {velocity, rim / pool_radius});
        CHECK(length(got.velocity - want.velocity) < 3e-4 * speed);
        CHECK(pool_radius * length(got.spin - want.spin) < 1e-3 * speed);
    }
}

TEST_CASE("no cushion adds energy or lets a ball through, and each treats left and right alike") {
    Table table =
        table_with(GENERATE(CushionModel::rigid, CushionModel::compliant, CushionModel::mathavan));
    Random random(4);
    for (int shot = 0; shot < 300; ++shot) {
        table.cushion.restitution = std::clamp(random.uniform(-0.2, 1.2), 0.0, 1.0);
        table.cushion.friction = std::max(random.uniform(-0.2, 1.5), 0.0);
        table.cushion.height = pool_radius * random.uniform(0.7, 1.9);
        const Vec3 v = direction_degrees(random.uniform(-90, 90));
        const Vec3 w = 3 * random.in_ball(3) / pool_radius;
        const StruckMotion after = off_cushion(table, {v, w});
        REQUIRE(after.velocity.x <= 0);
        REQUIRE(after.velocity.z == 0);
        REQUIRE(energy_of_ball(after) <= energy_of_ball({v, w}) * (1 + 1e-14));

        const StruckMotion mirrored = off_cushion(table, {{v.x, -v.y, 0}, {-w.x, w.y, -w.z}});
        REQUIRE(mirrored.velocity == Vec3{after.velocity.x, -after.velocity.y, 0});
    }
}

TEST_CASE("a centre-ball strike is a head-on impact, and a tip 0.4 up rolls at once") {
    actions::Strike strike = plain_strike();
    CHECK(strike_ball(strike, 1, {{}, 0.5}).velocity == Vec3{3, 0, 0});
    strike.tip_up = 0.4;
    const StruckMotion ball = strike_ball(strike, 1, {{}, 0.5});
    CHECK(length(ball.velocity + 0.5 * cross(unit_z, ball.spin)) < 1e-15);
}

TEST_CASE("left-hand side spins a ball clockwise and squirts it to the right") {
    actions::Strike strike = plain_strike();
    strike.tip_left = 0.6;
    const StruckMotion ball = strike_ball(strike, 0.9, {{}, 0.5});
    CHECK(ball.spin.z < 0);
    CHECK_THAT(ball.velocity.y / ball.velocity.x, WithinRel(-1.2 / 32.6, 1e-14));
}

TEST_CASE("a cut of 30 degrees passes half the sum of the radii to the right") {
    actions::Strike strike = plain_strike();
    strike.aim_at = 1;
    strike.cut_deg = 30;
    const Vec3 path = unit(strike_ball(strike, 1, {{1, 1, 0}, 0.5}, {{4, 5, 0}, 1}).velocity);
    CHECK_THAT(cross(path, {3, 4, 0}).z, WithinAbs(0.75, 1e-15));
}

TEST_CASE("hertz springs give a lone pair its closed form, with restitution and friction") {
    const double restitution = GENERATE(0.0, 0.3, 0.95, 1.0);
    const double friction = GENERATE(0.0, 0.05, 2.0);
    const double speed = GENERATE(1e-6, 1e6);
    Cluster cluster = touching_spheres({{}, unit_x}, {restitution, {friction}});
    cluster.bodies[0].velocity = {speed, speed, 0};
    REQUIRE(finishes_by_hertz(cluster));

    const double impulse = (1 + restitution) / 2;
    const Vec3 expected{impulse, std::min(friction * impulse, 1 / 7.0), 0};
    CHECK(length(cluster.bodies[1].velocity / speed - expected) < 1e-4);
    CHECK_THAT(cluster.contacts[0].impulse, WithinRel(impulse * speed, 1e-4));
    CHECK(cluster.contacts[0].approach_speed == speed);
}

TEST_CASE("hertz springs keep the energy, momentum and symmetry of a break") {
    std::vector<Vec3> places{-unit_x};
    for (int row = 0; row < 5; ++row) {
        for (int i = 0; i <= row; ++i)
            places.push_back({row * std::numbers::sqrt3 / 2, i - row / 2.0, 0});
    }
    const Material material =
        GENERATE(Material{}, Material{0.95, {.fitted = true}}, Material{0.2, {0.5}});
    Cluster cluster = touching_spheres(places, material);
    cluster.bodies[0].velocity = {10, 0, 0};
    REQUIRE(finishes_by_hertz(cluster));

    Vec3 momentum;
    for (const ImpactBody& body : cluster.bodies) momentum += body.velocity;
    CHECK(length(momentum - Vec3{10, 0, 0}) < 1e-11);
    CHECK_THAT(cluster.bodies[11].velocity.y, WithinAbs(-cluster.bodies[15].velocity.y, 1e-11));
    if (material == Material{}) {
        CHECK_THAT(energy_of_spheres(cluster), WithinRel(50, 1e-13));
        CHECK_THAT(length(cluster.bodies[15].velocity), WithinAbs(5.60, 0.006));  // Belk
    } else {
        CHECK(energy_of_spheres(cluster) < 49);
    }
}

TEST_CASE("hertz springs cope with a light ball between heavy ones") {
    Cluster cluster = touching_spheres({{}, unit_x, 2 * unit_x});
    cluster.bodies[1].inverse_mass = 1e4;
    cluster.bodies[0].velocity = unit_x;
    REQUIRE(finishes_by_hertz(cluster));
    CHECK_THAT(cluster.bodies[2].velocity.x, WithinAbs(1, 1e-3));
}

TEST_CASE("hertz springs give up on a ball jammed between walls") {
    Cluster cluster = touching_spheres({{}});
    cluster.bodies[0].velocity = unit_x;
    for (const Vec3 normal : {unit_x, -unit_x})
        cluster.contacts.push_back({0, immovable, normal, normal / 2});
    CHECK_FALSE(finishes_by_hertz(cluster, 10));
    CHECK(energy_of_spheres(cluster) <= 0.5 * (1 + 1e-12));
}

}  // namespace carom
