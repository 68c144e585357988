#include "carom/engine/step/narrow_phase/polygons.hpp"

#include "carom/geometry/query.hpp"
#include "engine/step/scenes.hpp"

namespace carom::testing {
namespace {

step::Proxy polygon_proxy(const Shape& shape) {
    const Convex convex(shape, 2);
    return {.type = step::ShapeType::convex, .sides = step::sides_of(convex, {}), .convex = convex};
}

Shape round_hull(int corners) {
    shapes::Hull hull;
    for (int corner = 0; corner < corners; ++corner)
        hull.points.push_back(direction_degrees(360.0 * corner / corners));
    return hull;
}

}  // namespace

TEST_CASE("only small polygons with sharp corners have sides") {
    CHECK(polygon_proxy(round_hull(step::most_sides)).sides.size() == step::most_sides);
    CHECK(polygon_proxy(round_hull(step::most_sides + 1)).sides.empty());
    CHECK(polygon_proxy(shapes::Capsule{0.2, 1}).sides.empty());
    CHECK(polygon_proxy(box(1, 0)).sides.empty());
}

TEST_CASE("the gap of two polygons is that of GJK and EPA, flush sides and corners included") {
    Random random(1);
    for (int trial = 0; trial < 4000; ++trial) {
        // Every other pair is on a lattice, where sides are parallel and corners meet.
        const bool is_flush = trial % 2 == 0;
        const auto draw_shape = [&]() -> Shape {
            if (is_flush) return box(1, random.uniform() < 0.5 ? 1 : 2);
            shapes::Hull hull;
            for (int point = 0; point < 3 + trial % 7; ++point)
                hull.points.push_back(random.in_ball(2));
            return hull;
        };
        const auto draw_rotation = [&] {
            const double turns = is_flush ? std::floor(4 * random.uniform()) / 4 : random.uniform();
            return to_matrix(rotation_by(2 * pi * turns * unit_z));
        };
        const step::Proxy a = polygon_proxy(draw_shape());
        const step::Proxy b = polygon_proxy(draw_shape());
        const Mat3 rotation_a = draw_rotation();
        const Mat3 rotation_b = draw_rotation();
        Vec3 offset = 2.5 * random.in_ball(2);
        if (is_flush) offset = {std::round(2 * offset.x) / 2, std::round(2 * offset.y) / 2, 0};

        const step::PosedPair shapes{a, rotation_a, b, rotation_b, offset};
        const step::Gap gap = step::gap_of_polygons(shapes, {});
        const auto distance_to = [&](const Convex& shape, const Pose& pose, Vec3 point) {
            return signed_distance(shape, pose, step::core_of_ball(2), {point}).distance;
        };
        const double want =
            signed_distance(*a.convex, shapes.pose_a(), *b.convex, shapes.pose_b()).distance;
        const double errors =
            std::abs(gap.width - want) + std::abs(step::gap_along(shapes, gap.normal) - want) +
            std::abs(distance_to(*a.convex, shapes.pose_a(), gap.point)) +
            std::abs(distance_to(*b.convex, shapes.pose_b(), gap.point + want * gap.normal));
        CAPTURE(trial, offset, gap.normal, gap.width, want);
        REQUIRE(errors < 1e-12);
    }
}

}  // namespace carom::testing
