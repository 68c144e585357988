#include "carom/impact/resolver.hpp"

#include <algorithm>

#include "carom/math/constants.hpp"
#include "carom/math/random.hpp"
#include "support/catch.hpp"
#include "support/clusters.hpp"

namespace carom {
namespace {

/// A triangle that grows along +x, row by row.
std::vector<Vec3> rack_centers(int rows) {
    std::vector<Vec3> centers;
    for (int row = 0; row < rows; ++row) {
        for (int place = 0; place <= row; ++place)
            centers.push_back({row * std::sqrt(0.75), place - row / 2.0, 0});
    }
    return centers;
}

double fastest_closing(const Cluster& cluster) {
    double fastest = -infinity;
    for (const ImpactContact& contact : cluster.contacts) {
        fastest = std::max(fastest, dot(contact_velocity(cluster, contact), contact.normal));
    }
    return fastest;
}

}  // namespace

TEST_CASE("all laws give a lone pair (1 + e) times the reduced mass times the speed") {
    Cluster cluster = touching_spheres({{0, 0, 0}, {1, 0, 0}}, {0.5});
    cluster.bodies[0].velocity = {2, 1, 0};
    cluster.bodies[1].inverse_mass = 1.0 / 3;
    const ImpactLaw law =
        GENERATE(ImpactLaw::simultaneous, ImpactLaw::sequential, ImpactLaw::hertz);
    CHECK(ImpactResolver().resolve(cluster, {law}).rounds == 1);
    CHECK_THAT(cluster.contacts[0].impulse, WithinULP(1.5 * 0.75 * 2, 2));
    CHECK(cluster.contacts[0].approach_speed == 2);
}

TEST_CASE("friction takes mu J from a sliding contact, and 2/7 of the slip from one that sticks") {
    const double friction = GENERATE(0.05, 1.0);
    Cluster cluster = touching_spheres({{0, 0, 0}, {1, 0, 0}}, {1, {friction}});
    cluster.bodies[0].velocity = {1, 1, 0};
    ImpactResolver().resolve(cluster, {});
    CHECK_THAT(cluster.bodies[1].velocity.y, WithinAbs(std::min(friction, 1.0 / 7), 1e-15));
}

TEST_CASE("a perfect rack takes six rounds") {
    std::vector<Vec3> centers = rack_centers(5);
    centers.push_back({-1, 0, 0});
    Cluster cluster = touching_spheres(centers);
    cluster.bodies.back().velocity = {10, 0, 0};
    CHECK(ImpactResolver().resolve(cluster, {}).rounds == 6);
    CHECK_THAT(cluster.bodies.back().velocity.x, WithinAbs(-2, 1e-13));
    CHECK_THAT(energy_of_spheres(cluster), WithinRel(50.0, 1e-14));
}

TEST_CASE("redundant contacts share the impulse with the least norm, and none pulls") {
    // A unit cube on its four lower corners, whose mass lies `shift` along x from their middle.
    const double shift = GENERATE(0.0, 0.2);
    Cluster cluster{{{{0, 0, -1}, {}, 1, diagonal(6.0)}}, {}};
    for (const double x : {-0.5, 0.5}) {
        for (const double y : {-0.5, 0.5}) {
            cluster.contacts.push_back(
                {0, immovable, -unit_z, {x - shift, y - 2 * shift, -0.5}, {}, {0}});
        }
    }
    ImpactResolver().resolve(cluster, {.balls_only = false});
    // Linear over the face, 1/4 + x shift + 2 y shift, until that would pull at a corner.
    const std::array<double, 4> expected =
        shift == 0 ? std::array{0.25, 0.25, 0.25, 0.25} : std::array{0.0, 0.3, 0.1, 0.6};
    for (std::size_t i = 0; i < 4; ++i)
        CHECK_THAT(cluster.contacts[i].impulse, WithinAbs(expected[i], 1e-14));
}

TEST_CASE("an imploding rack stays mirror-symmetric, whether it is factorised or iterated") {
    const int rows = GENERATE(5, 14);
    const std::vector<Vec3> centers = rack_centers(rows);
    Cluster cluster = touching_spheres(centers);
    for (std::size_t i = 0; i < centers.size(); ++i) {
        cluster.bodies[i].velocity = {-centers[i].x, -2 * centers[i].y, 0};
    }
    const double energy = energy_of_spheres(cluster);
    const ImpactOutcome outcome = ImpactResolver().resolve(cluster, {});
    CHECK(fastest_closing(cluster) <= 3 * outcome.closing_speed);
    CHECK_THAT(energy_of_spheres(cluster), WithinRel(energy, 1e-13));
    for (int row = 0, first = 0; row < rows; first += ++row) {
        const Vec3 lower = cluster.bodies[first].velocity;
        CHECK(length(cluster.bodies[first + row].velocity - Vec3{lower.x, -lower.y, 0}) < 1e-9);
    }
}

TEST_CASE("no cluster gains energy, loses momentum or is left closing") {
    ImpactResolver resolver;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        Random random(seed);
        Cluster cluster = touching_spheres(rack_centers(2 + static_cast<int>(seed % 4)));
        Vec3 momentum;
        for (ImpactBody& body : cluster.bodies) {
            body.inverse_mass = seed % 3 == 0 ? std::pow(1e6, random.uniform()) : 1;
            body.inverse_inertia = diagonal(10 * body.inverse_mass);
            body.velocity = random.in_ball(3);
            momentum += body.velocity / body.inverse_mass;
        }
        for (ImpactContact& contact : cluster.contacts)
            contact.material = {random.uniform(), {seed % 2 * 0.3}};
        const double energy = energy_of_spheres(cluster);
        const ImpactRules rules{seed % 5 == 0 ? ImpactLaw::sequential : ImpactLaw::simultaneous,
                                seed % 7 == 0 ? 2 : 1000};
        resolver.resolve(cluster, rules);
        for (const ImpactBody& body : cluster.bodies) momentum -= body.velocity / body.inverse_mass;
        CAPTURE(seed);
        REQUIRE(energy_of_spheres(cluster) <= energy * (1 + 1e-14));
        REQUIRE(length(momentum) < 1e-11);
        REQUIRE(fastest_closing(cluster) < 1e-9);
    }
}

TEST_CASE("the impulses account for every change of energy and momentum") {
    ImpactResolver resolver;
    const ImpactLaw law =
        GENERATE(ImpactLaw::simultaneous, ImpactLaw::sequential, ImpactLaw::hertz);
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        Random random(seed);
        Cluster cluster = touching_spheres(rack_centers(3));
        cluster.contacts.push_back(
            {.normal = -unit_x, .arm_a = -unit_x / 2, .surface_velocity = random.in_ball(3)});
        for (ImpactBody& body : cluster.bodies) body.velocity = random.in_ball(3);
        for (ImpactContact& contact : cluster.contacts)
            contact.material = {random.uniform(0.5, 1), {seed % 2 * 0.3}};
        Cluster replay = cluster;
        const double energy = energy_of_spheres(cluster);
        const ImpactOutcome outcome = resolver.resolve(cluster, {law, seed % 3 == 0 ? 1 : 1000});
        CAPTURE(seed);
        REQUIRE(outcome.lost > 0);
        REQUIRE_THAT(energy_of_spheres(cluster) - energy,
                     WithinAbs(outcome.work - outcome.lost, 1e-12));
        for (const ImpactContact& contact : cluster.contacts)
            apply_impulse(replay, contact, contact.total_impulse);
        for (std::size_t i = 0; i < cluster.bodies.size(); ++i) {
            REQUIRE(length(replay.bodies[i].velocity - cluster.bodies[i].velocity) < 1e-11);
            REQUIRE(length(replay.bodies[i].spin - cluster.bodies[i].spin) < 1e-11);
        }
    }
}

TEST_CASE("a moving wall sends a ball off at (1 + e) times its own speed") {
    Cluster cluster = touching_spheres({{0, 0, 0}});
    cluster.contacts = {{.normal = -unit_x, .material = {0.5}, .surface_velocity = {2, 0, 0}}};
    const ImpactOutcome outcome = ImpactResolver().resolve(cluster, {});
    CHECK(cluster.bodies[0].velocity == Vec3{3, 0, 0});
    CHECK(outcome.work == 6);
    CHECK(outcome.lost == 1.5);
}

TEST_CASE("a contact closes only above the caller's floor") {
    const double speed = GENERATE(0.099, 0.101);
    Cluster cluster = touching_spheres({{0, 0, 0}, {1, 0, 0}});
    cluster.bodies[0].velocity.x = speed;
    ImpactResolver().resolve(cluster, {.closing_floor = 0.1});
    CHECK(cluster.bodies[speed > 0.1 ? 1 : 0].velocity.x == speed);
}

TEST_CASE("a cap that only stops leaves the pulse where it has got to") {
    Cluster cluster = touching_spheres({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}});
    cluster.bodies[0].velocity.x = 1;
    const ImpactOutcome outcome =
        ImpactResolver().resolve(cluster, {.max_iterations = 2, .cap_leaves_closing = true});
    CHECK(outcome.capped);
    CHECK(outcome.lost == 0);
    CHECK(cluster.bodies[2].velocity.x == 1);
}

TEST_CASE("the cap adds no energy to a jam, however nearly straight its rows are") {
    ImpactResolver resolver;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        Random random(seed);
        const double crookedness = std::pow(10, random.uniform(-10, -4));
        std::vector<Vec3> places;
        for (const double x : {0, 1, 2, 3}) {
            for (const double y : {0, 1, 2, 3})
                places.push_back(Vec3{x, y, 0} + crookedness * random.in_ball(3));
        }
        Cluster cluster = touching_spheres(places);
        for (std::uint32_t ball = 0; ball < places.size(); ++ball) {
            cluster.bodies[ball].velocity = random.in_ball(3);
            for (const Vec3 normal : {unit_x, unit_y, -unit_x, -unit_y}) {
                if (dot(normal, places[ball] - Vec3{1.5, 1.5, 0}) > 1)
                    cluster.contacts.push_back({.a = ball, .normal = normal});
            }
        }
        const double energy = energy_of_spheres(cluster);
        const ImpactOutcome outcome = resolver.resolve(cluster, {ImpactLaw::simultaneous, 3});
        CAPTURE(seed);
        REQUIRE(outcome.capped);
        REQUIRE(energy_of_spheres(cluster) < energy);
        REQUIRE(fastest_closing(cluster) <= outcome.closing_speed);
        REQUIRE(outcome.closing_speed < 1e-5);
    }
}

TEST_CASE("a least separation is given where there is room, and refused to a wedged ball") {
    Cluster cluster = touching_spheres({{0, 0, 0}, {1, 0, 0}});
    cluster.contacts[0].least_separation = 0.1;
    ImpactResolver resolver;
    CHECK_THAT(resolver.resolve(cluster, {}).energy_added, WithinRel(0.25 * 0.1 * 0.1, 1e-14));
    CHECK_THAT(fastest_closing(cluster), WithinAbs(-0.1, 1e-16));

    Cluster wedged = touching_spheres({{0, 0, 0}});
    wedged.contacts = {{.normal = unit_x, .least_separation = 0.1}, {.normal = -unit_x}};
    CHECK_FALSE(resolver.separate(wedged, {}));
    CHECK(wedged.bodies[0].velocity == Vec3{});
}

}  // namespace carom
