#include "carom/impact/wedges.hpp"

#include "carom/impact/resolver.hpp"
#include "carom/math/random.hpp"
#include "support/catch.hpp"
#include "support/clusters.hpp"

namespace carom {
namespace {

/// Spheres along x from wall to wall, every other one set aside by `kink`.
Cluster jammed_row(std::uint32_t count, double kink = 0, Material material = {}) {
    std::vector<Vec3> places;
    for (std::uint32_t i = 0; i < count; ++i) places.push_back({1.0 * i, i % 2 * kink, 0});
    Cluster cluster = touching_spheres(places, material);
    cluster.contacts.push_back({0, immovable, -unit_x, -unit_x / 2, {}, material});
    cluster.contacts.push_back({count - 1, immovable, unit_x, unit_x / 2, {}, material});
    return cluster;
}

/// Adds a sphere that flies along `normal` into another, at unit speed.
void add_striker(Cluster& cluster, std::uint32_t target, Vec3 normal, Material material = {}) {
    const auto striker = static_cast<std::uint32_t>(cluster.bodies.size());
    cluster.bodies.push_back({normal, {}, 1, diagonal(10)});
    cluster.contacts.push_back({striker, target, normal, normal / 2, -normal / 2, material, 0.25});
}

std::uint32_t count_wedged(Cluster& cluster, bool balls_only = true) {
    ContactSystem system;
    system.attach(cluster, balls_only);
    Wedges().find_and_lock(system, false);
    std::uint32_t count = 0;
    for (std::uint32_t i = 0; i < system.size(); ++i) count += system.is_wedged(i) ? 1 : 0;
    return count;
}

/// A 6 x 1 piston of mass 2 between two walls, and a ball that hits it 2 to the left of its middle.
Cluster snug_piston(Material walls) {
    Cluster cluster{{{{}, {}, 0.5, diagonal(6.0 / 37)}, {unit_y, {}, 1, diagonal(8)}}, {}};
    for (const double side : {-1, 1}) {
        for (const double y : {-0.5, 0.5})
            cluster.contacts.push_back({0, immovable, side * unit_x, {3 * side, y, 0}, {}, walls});
    }
    cluster.contacts.push_back({1, 0, unit_y, unit_y / 2, {-2, -0.5, 0}});
    return cluster;
}

}  // namespace

TEST_CASE("a snug piston takes an off-centre hit as a head-on one, and its walls take the torque") {
    Cluster cluster = snug_piston({});
    const ImpactLaw law = GENERATE(ImpactLaw::simultaneous, ImpactLaw::sequential);
    const ImpactOutcome outcome = ImpactResolver().resolve(cluster, {law, {}, false});
    CHECK(outcome.rounds == 1);
    CHECK_FALSE(outcome.capped);
    CHECK(outcome.lost == 0);
    CHECK(length(cluster.bodies[0].velocity - unit_y * 2 / 3) < 1e-15);
    CHECK(length(cluster.bodies[0].spin) < 1e-15);
    const std::array expected{8.0 / 3, 0.0, 0.0, 8.0 / 3, 4.0 / 3};
    for (std::size_t i = 0; i < expected.size(); ++i)
        CHECK_THAT(cluster.contacts[i].impulse, WithinAbs(expected[i], 1e-7));
}

TEST_CASE("the impulses that hold a piston straight bound its friction") {
    Cluster cluster = snug_piston({1, {0.01}});
    const ImpactOutcome outcome = ImpactResolver().resolve(cluster, {.balls_only = false});
    const double speed = (4.0 / 3 - 0.01 * 16 / 3) / 2;
    CHECK_THAT(cluster.bodies[0].velocity.y, WithinAbs(speed, 1e-9));
    CHECK_THAT(outcome.lost, WithinAbs(4.0 / 9 - speed * speed, 1e-9));
}

TEST_CASE("a ball in a jammed row can only move across it, under every law and at any length") {
    const ImpactLaw law =
        GENERATE(ImpactLaw::simultaneous, ImpactLaw::sequential, ImpactLaw::hertz);
    const std::uint32_t count = GENERATE(1, 3, 200);
    Cluster cluster = jammed_row(count);
    const Vec3 normal{0.6, 0.8, 0};
    add_striker(cluster, 0, normal);
    const ImpactOutcome outcome = ImpactResolver().resolve(cluster, {law});
    const double impulse = 2 / (1 + 0.64);
    CHECK(outcome.rounds == 1);
    CHECK_FALSE(outcome.capped);
    CHECK(length(cluster.bodies[0].velocity - 0.8 * impulse * unit_y) < 1e-12);
    CHECK_THAT(cluster.contacts[count - 1].impulse, WithinAbs(0, 1e-7));          // the near wall
    CHECK_THAT(cluster.contacts[count].impulse, WithinAbs(0.6 * impulse, 1e-7));  // the far one
}

TEST_CASE("a velocity that a wedge forbids is absorbed at once, and counts as capped") {
    Cluster cluster = jammed_row(3);
    cluster.bodies[0].velocity = {1, 2, 0};
    const ImpactOutcome outcome = ImpactResolver().resolve(cluster, {});
    CHECK(outcome.capped);
    CHECK(outcome.rounds == 0);
    CHECK_THAT(outcome.lost, WithinAbs(0.5, 1e-14));
    CHECK(length(cluster.bodies[0].velocity - Vec3{0, 2, 0}) < 1e-14);
    CHECK(cluster.contacts[0].approach_speed == 1);
}

TEST_CASE("a row is wedged if it is straight to within a millionth") {
    const std::uint32_t count = GENERATE(3, 40);
    Cluster straight = jammed_row(count, 3e-7);
    Cluster kinked = jammed_row(count, 3e-6);
    CHECK(count_wedged(straight) == count + 1);
    CHECK(count_wedged(kinked) == 0);
}

TEST_CASE("walls wedge a row if they move together, but not if they part") {
    Cluster cluster = jammed_row(2);
    cluster.contacts[2].surface_velocity = unit_x;
    CHECK(count_wedged(cluster) == 0);
    cluster.contacts[1].surface_velocity = unit_x;
    CHECK(count_wedged(cluster) == 3);
    const ImpactOutcome outcome = ImpactResolver().resolve(cluster, {});
    CHECK(length(cluster.bodies[1].velocity - unit_x) < 1e-14);
    CHECK_THAT(outcome.work - outcome.lost, WithinAbs(1, 1e-7));
}

TEST_CASE("a contact is wedged exactly when no velocity opens it without closing another") {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        Random random(seed);
        std::vector<Vec3> places;
        for (int cell = 0; cell < 12; ++cell) {
            const int row = cell / 4;
            if (random.uniform() < 0.85)
                places.push_back({cell % 4 + row % 2 / 2.0, row * std::sqrt(0.75), 0});
        }
        Cluster cluster = touching_spheres(places);
        for (std::uint32_t ball = 0; ball < places.size(); ++ball) {
            for (const Vec3 normal : {unit_x, unit_y, -unit_x, -unit_y}) {
                const double out = dot(normal, places[ball] - Vec3{1.75, 0.866, 0});
                if (out > (normal.x != 0 ? 1.2 : 0.8) && random.uniform() < 0.5)
                    cluster.contacts.push_back({.a = ball, .normal = normal});
            }
        }
        ContactSystem system;
        system.attach(cluster, true);
        Wedges().find_and_lock(system, false);
        for (std::uint32_t contact = 0; contact < system.size(); ++contact) {
            Cluster trial = cluster;
            trial.contacts[contact].least_separation = 1;
            CAPTURE(seed, contact);
            REQUIRE(system.is_wedged(contact) != ImpactResolver().separate(trial, {}).has_value());
        }
    }
}

TEST_CASE("in a jam of any masses and materials, the impulses explain the motion and the energy") {
    ImpactResolver resolver;
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        Random random(seed);
        const Material material{random.uniform(0.3, 1), {seed % 2 * 0.3}};
        const auto count = static_cast<std::uint32_t>(2 + seed % 5);
        Cluster cluster = jammed_row(count, 0, material);
        for (std::uint32_t ball = 0; ball < count; ++ball) {
            cluster.contacts.push_back({ball, immovable, unit_y, unit_y / 2, {}, material});
            add_striker(cluster, ball, unit(unit_y + random.in_ball(3) / 2), material);
        }
        for (ImpactBody& body : cluster.bodies) {
            body.inverse_mass = random.uniform(0.2, 5);
            body.inverse_inertia = diagonal(10 * body.inverse_mass);
        }
        Cluster replay = cluster;
        const double energy = energy_of_spheres(cluster);
        const ImpactOutcome outcome = resolver.resolve(cluster, {static_cast<ImpactLaw>(seed % 3)});
        CAPTURE(seed);
        REQUIRE_FALSE(outcome.capped);
        REQUIRE_THAT(energy - energy_of_spheres(cluster), WithinAbs(outcome.lost, 1e-11));
        for (const ImpactContact& contact : cluster.contacts) {
            REQUIRE(dot(contact_velocity(cluster, contact), contact.normal) < 1e-11);
            REQUIRE(length(tangential(contact.total_impulse, contact.normal)) <=
                    0.3 * contact.impulse + 1e-11);
            apply_impulse(replay, contact, contact.total_impulse);
        }
        for (std::size_t i = 0; i < cluster.bodies.size(); ++i)
            REQUIRE(length(replay.bodies[i].velocity - cluster.bodies[i].velocity) < 1e-10);
    }
}

TEST_CASE("an elastic pulse crosses a long row in a round for each ball") {
    Cluster cluster;
    cluster.bodies.assign(2000, {.inverse_mass = 1});
    for (std::uint32_t ball = 1; ball < 2000; ++ball)
        cluster.contacts.push_back({ball - 1, ball, unit_x});
    cluster.bodies[0].velocity = unit_x;
    const ImpactOutcome outcome = ImpactResolver().resolve(cluster, {});
    CHECK(outcome.rounds == 1999);
    CHECK(cluster.bodies.back().velocity == unit_x);
}

}  // namespace carom
