#include <algorithm>

#include "approx.hpp"
#include "audit.hpp"
#include "carom/geometry/shapes/support_table.hpp"

namespace carom::test {
namespace {

Approx about(double value) { return Approx(value).epsilon(1e-12).margin(1e-13); }

std::vector<Vec3> lattice_cube(const Mat3& map = identity) {
    std::vector<Vec3> points;
    for (int index = 0; index < 27; ++index) {
        const int layer = index / 9;
        points.push_back(map * Vec3{index % 3 - 1.0, index / 3 % 3 - 1.0, layer - 1.0});
    }
    return points;
}

Vec3 moments_of(const Shape& shape, int dimensions = 3) {
    const Mat3 inertia = Convex(shape, dimensions).mass_properties().inertia();
    return {inertia.x.x, inertia.y.y, inertia.z.z};
}

double volume_of(const Shape& shape, int dimensions = 3) {
    return Convex(shape, dimensions).mass_properties().volume;
}

TEST_CASE("a cube's hull has eight vertices and six square faces, however it is given") {
    const Mat3 turn = to_matrix(rotation_degrees({1, 2, 3}, 40));
    const std::array maps{identity, turn, 1e-9 * turn, turn * diagonal({1e4, 1, 1e-3})};
    const Mat3 map = maps.at(GENERATE(0, 1, 2, 3));
    std::vector<Vec3> points = lattice_cube(map);
    const Polytope hull = convex_hull(points, 3);
    CHECK(hull.vertices.size() == 8);
    REQUIRE(hull.faces.size() == 6);

    points.insert(points.end(), hull.vertices.begin(), hull.vertices.end());
    Random(1).shuffle(std::span(points));
    const Polytope again = convex_hull(points, 3);
    CHECK(again.vertices == hull.vertices);
    for (std::size_t face = 0; face < 6; ++face) {
        CHECK(hull.faces[face].corners.size() == 4);
        CHECK(again.faces[face].corners == hull.faces[face].corners);
        CHECK(again.faces[face].normal == hull.faces[face].normal);
    }
}

TEST_CASE("a fine prism with points all over its ends keeps just its corners") {
    constexpr std::size_t sides = 1000;
    const Mat3 turn = to_matrix(rotation_degrees({1, 2, 3}, 40));
    std::vector<Vec3> points;
    for (std::size_t side = 0; side < sides; ++side) {
        const Vec3 rim = direction_degrees(360.0 * side / sides);
        for (const Vec3 point : {rim + unit_z, rim, rim - unit_z, 0.5 * rim + unit_z}) {
            points.push_back(turn * point);
        }
    }
    const Polytope hull = convex_hull(points, 3);
    CHECK(hull.vertices.size() == 2 * sides);
    CHECK(hull.faces.size() == sides + 2);
}

TEST_CASE("faces that single precision has bent are still one") {
    std::vector<Vec3> points = lattice_cube(to_matrix(rotation_degrees({3, 1, 2}, 25)));
    for (Vec3& point : points) {
        for (int axis = 0; axis < 3; ++axis) point[axis] = static_cast<float>(point[axis]);
    }
    CHECK(convex_hull(points, 3).faces.size() == 6);
    CHECK(volume_of(shapes::Hull{points}) == Approx(8).epsilon(1e-6));
}

TEST_CASE("flat, collinear and repeated points make a polygon, a segment and a point") {
    const Mat3 turn = to_matrix(rotation_degrees({1, 2, 3}, 40));
    const auto hull = [&](Vec3 scale) {
        return convex_hull(lattice_cube(turn * diagonal(scale)), 3);
    };
    CHECK(hull({1, 1, 0}).rank == 2);
    CHECK(hull({1, 1, 0}).vertices.size() == 4);
    CHECK(hull({1, 1, 0}).faces.size() == 2);
    CHECK(hull({1, 0, 0}).vertices.size() == 2);
    CHECK(hull({0, 0, 0}).vertices.size() == 1);

    const Polytope square = convex_hull(lattice_cube(), 2);
    CHECK(square.vertices == std::vector<Vec3>{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}});
    CHECK(square.faces[0].normal == -unit_y);
}

TEST_CASE("mass properties match the textbook") {
    CHECK(volume_of(shapes::Box{{1, 2, 3}}) == about(6));
    CHECK(moments_of(shapes::Box{{1, 2, 3}}).x == about(13.0 / 12));
    CHECK(volume_of(shapes::Sphere{2}) == about(32 * pi / 3));
    CHECK(moments_of(shapes::Sphere{2}).x == about(1.6));
    CHECK(volume_of(shapes::Ellipsoid{{1, 2, 3}}) == about(8 * pi));
    CHECK(moments_of(shapes::Ellipsoid{{1, 2, 3}}).y == about(2));
    CHECK(moments_of(shapes::Cylinder{1, 3}).x == about(1));
    CHECK(moments_of(shapes::Cylinder{1, 3}).z == about(0.5));
    CHECK(volume_of(shapes::Capsule{1, 2}) == about(10 * pi / 3));
    CHECK(moments_of(shapes::Capsule{1, 2}).z == about(0.6 * 0.5 + 0.4 * 0.4));
    CHECK(volume_of(shapes::TaperedCapsule{2, 0.5, 1}) == about(32 * pi / 3));  // swallowed

    const MassProperties cone = Convex(shapes::Cone{1, 4}).mass_properties();
    CHECK(cone.volume == about(4 * pi / 3));
    CHECK(cone.center.z == about(-1));
    CHECK(cone.inertia().x.x == about(3.0 / 20 + 3.0 * 16 / 80));

    CHECK(volume_of(shapes::Sphere{2}, 2) == about(4 * pi));
    CHECK(moments_of(shapes::Sphere{2}, 2).z == about(2));
    CHECK(moments_of(shapes::Box{{1, 2}}, 2).z == about(5.0 / 12));
    CHECK(volume_of(shapes::Capsule{1, 3}, 2) == about(pi + 6));
    CHECK(volume_of(shapes::Cone{1, 3}, 2) == about(3));
}

TEST_CASE("a sheared and mirrored round shape weighs what a fine hull of it does") {
    const int dimensions = GENERATE(2, 3);
    const Shape shape = GENERATE(Shape{shapes::TaperedCapsule{0.8, 0.3, 1.5}},
                                 Shape{shapes::Ellipsoid{{1, 0.5, 0.7}}});
    const Convex exact(shape, dimensions, {{-1, 0.3, 0.2}, {0.1, 1.2, 0}, {0, 0.4, 0.9}});
    Random random(3);
    shapes::Hull hull;
    while (hull.points.size() < 3000)
        hull.points.push_back(exact.support(random.direction(dimensions)));

    const MassProperties want = Convex(hull, dimensions).mass_properties();
    const MassProperties got = exact.mass_properties();
    const double error = dimensions == 2 ? 1e-3 : 3e-2;
    CHECK(got.volume == Approx(want.volume).epsilon(error));
    CHECK(length(got.center - want.center) < error / 3);
    CHECK(got.covariance.x.x == Approx(want.covariance.x.x).epsilon(error));
    CHECK(got.covariance.y.y == Approx(want.covariance.y.y).epsilon(error));
    CHECK(got.covariance.x.y == Approx(want.covariance.x.y).margin(error / 10));
}

TEST_CASE("a support table agrees with trying every point, by either scan") {
    const std::size_t count = GENERATE(1, 7, 96, 97, 1500);
    Random random(count);
    std::vector<Vec3> points = count > 90 ? lattice_cube(diagonal(0.6)) : std::vector<Vec3>{};
    while (points.size() < count) points.push_back(random.direction(3));
    std::vector<Vec3> directions = lattice_cube();  // zero, and the seams between cells
    while (directions.size() < 200) directions.push_back(1e-40 * random.in_ball(3));

    const SupportTable fast(points);
    const SupportTable plain(points, plain_point_scan());
    for (const Vec3& direction : directions) {
        REQUIRE(fast.index_of_support(direction) == plain.index_of_support(direction));
        REQUIRE(fast.support(direction) == points[fast.index_of_support(direction)]);
        REQUIRE(dot(fast.support(direction), direction) ==
                Reach{direction, 3}(shapes::Hull{points}));
    }
}

/// What is wrong with the shape's answers about a unit direction, if anything.
std::string_view fault_along(const Specimen& specimen, Vec3 direction) {
    const Convex& convex = specimen.convex;
    const double error = 1e-12 * convex.bounding_radius();
    const double front = reach(specimen, identity, direction);
    if (std::abs(dot(convex.support(direction), direction) - front) > error) return "support";
    if (length(convex.support(direction)) > convex.bounding_radius() + error) return "radius";

    // Merged faces, and the line that stands for a tapered side, are not exactly at the front.
    const Feature feature = convex.feature(direction);
    double farthest = -infinity;
    Vec3 area;
    for (int place = 0; place < feature.count; ++place) {
        const Vec3 offset = feature.points[place] - feature.points[0];
        if (std::abs(dot(offset, feature.normal)) > 1e7 * error) return "feature is not flat";
        farthest = std::max(farthest, dot(feature.points[place], direction));
        area += cross(offset, feature.points[(place + 1) % feature.count] - feature.points[0]);
    }
    if (std::abs(farthest + convex.rounding() - front) > 1e7 * error)
        return "feature is not in front";
    if (feature.count > 2 && dot(area, feature.normal) <= 0) return "feature runs clockwise";
    return no_fault;
}

TEST_CASE("supports, features and bounds agree with the shapes as described") {
    const int dimensions = GENERATE(2, 3);
    HardPairs pairs(7, dimensions, 220);
    Random random(8);
    for (const Specimen& specimen : pairs.specimens()) {
        CAPTURE(dimensions, &specimen - pairs.specimens().data(), specimen.shape.index());
        for (int trial = 0; trial < 10; ++trial) {
            REQUIRE(fault_along(specimen, random.direction(dimensions)) == no_fault);
        }
        const Pose pose{{1, 2, 0}, pairs.some_rotation()};
        const BoundingBox box = specimen.convex.bounding_box(pose);
        REQUIRE(box.max.x == Approx(1 + reach(specimen, pose.rotation, unit_x)).margin(1e-9));
        REQUIRE(box.min.y == Approx(2 - reach(specimen, pose.rotation, -unit_y)).margin(1e-9));
    }
}

TEST_CASE("a cylinder shows its cap, its side, and a cone its base") {
    const Convex cylinder(shapes::Cylinder{1, 2});
    CHECK(cylinder.feature({0.1, 0, 1}).count == Feature::capacity);
    CHECK(cylinder.feature({0.1, 0, -1}).normal == -unit_z);
    CHECK(cylinder.feature({1, 0, 0.1}).count == 2);
    CHECK(Convex(shapes::Cone{1, 2}).feature(-unit_z).count == Feature::capacity);
    CHECK(Convex(shapes::Ellipsoid{{1, 2, 3}}).feature(unit_x).count == 1);
}

}  // namespace
}  // namespace carom::test
