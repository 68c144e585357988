#include "carom/impact/thermal.hpp"

#include "support/catch.hpp"
#include "support/clusters.hpp"

namespace carom {

TEST_CASE("balls leave a thermal wall with the moments of the flux-weighted Maxwell law") {
    const int dimensions = GENERATE(2, 3);
    const Vec3 normal{0.6, 0.8, 0};
    constexpr int draws = 40'000;
    double away = 0;
    double energy = 0;
    Vec3 along;
    for (int draw = 0; draw < draws; ++draw) {
        Random random = thermal_random(1, 7, 2, 0.001 * draw);
        const Vec3 velocity = thermal_velocity(normal, 2, 8, dimensions, random);
        REQUIRE((dot(velocity, normal) > 0 && (dimensions == 3 || velocity.z == 0)));
        away += dot(velocity, normal) / draws;
        along += tangential(velocity, normal) / draws;
        energy += length_squared(velocity) / draws;
    }
    // Each bound is about four standard errors.
    CHECK_THAT(away, WithinRel(2 * std::sqrt(pi / 2), 0.011));
    CHECK_THAT(energy, WithinRel(8 * (dimensions + 1) / 2.0, 0.017));
    CHECK(length(along) < 0.04);
}

TEST_CASE("a thermal draw depends on the seed, the ball, the wall and the time, but for rounding") {
    const std::uint64_t first = thermal_random(1, 2, 3, 1.5).bits();
    CHECK(thermal_random(1, 2, 3, 1.5 - 1e-12).bits() == first);
    CHECK(thermal_random(1, 2, 3, 1.5 + 1e-12).bits() == first);
    CHECK(thermal_random(1, 2, 3, 1.5 + 1e-9).bits() != first);
    CHECK(thermal_random(1, 3, 2, 1.5).bits() != first);
    CHECK(thermal_random(2, 2, 3, 1.5).bits() != first);
}

TEST_CASE("a pulse that reaches a thermal wall comes back as its draw, and the change is work") {
    Cluster cluster = touching_spheres({{0, 0, 0}, {1, 0, 0}}, {});
    cluster.bodies[1].velocity = -unit_x;
    cluster.bodies[0].spin = unit_z;
    cluster.contacts.push_back({0, immovable, -unit_x, -unit_x / 2, {}, {0.3, {0.5}}});
    ThermalContact wall{1, 4, Random(5)};
    Random twin(5);
    const Vec3 draw = thermal_velocity(unit_x, 1, 4, 3, twin);

    ImpactResolver resolver;
    const ImpactOutcome outcome = resolve_with_thermal_walls(resolver, cluster, {}, {&wall, 1}, 3);
    CHECK(length(cluster.bodies[1].velocity - draw.x * unit_x) < 1e-14);
    CHECK(length(cluster.bodies[0].velocity - tangential(draw, unit_x)) < 1e-14);
    CHECK(cluster.bodies[0].spin == unit_z);
    CHECK_THAT(outcome.work, WithinAbs((length_squared(draw) - 1) / 2, 1e-13));
    CHECK(outcome.lost == 0);
    CHECK(length(cluster.contacts[1].total_impulse + unit_x + draw) < 1e-14);
}

}  // namespace carom
