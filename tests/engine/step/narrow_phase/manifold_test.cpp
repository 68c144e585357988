#include "carom/engine/step/narrow_phase/manifold.hpp"

#include "carom/engine/step/world/proxy.hpp"
#include "engine/step/scenes.hpp"

namespace carom::testing {

TEST_CASE("cubes that share an edge touch along all of it, whichever way the noise falls") {
    const double noise = GENERATE(-1e-9, 0.0, 1e-9);
    const step::Proxy cube{
        .type = step::ShapeType::convex, .size = 1, .convex = Convex(box(1, 1, 1))};
    const step::PosedPair shapes{cube, identity, cube, identity, {1, 1 + noise, 0}};
    step::Manifold manifold;
    rebuild(manifold, shapes, {0, unit_x, {0.5, 0.5, 0}});
    REQUIRE(manifold.count == 2);
    CHECK_THAT(length(manifold.points[0].on_a - manifold.points[1].on_a), WithinAbs(1, 1e-6));
}

TEST_CASE("a contact point follows an ellipse round as it rolls") {
    const step::Proxy ellipse{
        .type = step::ShapeType::convex, .size = 2, .convex = Convex(shapes::Ellipsoid{{2, 1}}, 2)};
    const step::Proxy floor{.type = step::ShapeType::plane, .axis = unit_y};
    step::Manifold manifold;
    rebuild(manifold, {ellipse, identity, floor, identity, {0, -1}}, {0, -unit_y, {0, -1}});

    const double angle = 0.01;
    const Mat3 turned = to_matrix(rotation_by(angle * unit_z));
    const step::FollowedPoints later =
        follow(manifold, {ellipse, turned, floor, identity, {0, -1}}, -unit_y, angle);
    const double depth = std::hypot(2 * std::sin(angle), std::cos(angle));
    CHECK_THAT(later.points[0].gap, WithinAbs(1 - depth, 1e-14));
    CHECK_THAT(later.travel, WithinRel(4 * angle, 1e-3));  // its radius of curvature is 4
}

TEST_CASE("a shape that tumbles in a bowl does not sink into it") {
    Scenario scenario = on_floor(3, 2, 0, 0);
    scenario.walls = {{.type = CircleSpec{{0, 0, 0}, 3.0}}};
    scenario.bodies = {
        {.position = {1.5, 0, 0}, .spin = {4, 3, 2}, .shape = GENERATE(from_range(every_shape()))}};
    CHECK(Record(scenario).summary.tally.max_overlap < 0.002);
}

}  // namespace carom::testing
