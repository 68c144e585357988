#include "approx.hpp"
#include "carom/geometry/composite_query.hpp"
#include "carom/geometry/shapes/polygon.hpp"
#include "carom/math/random.hpp"
#include "meshes.hpp"

namespace carom::test {
namespace {

shapes::Mesh mesh_shape(const Soup& soup) { return {soup.points, soup.triangles}; }

Shape box_mesh(Vec3 size, int cells) { return mesh_shape(Soup().add_box(-size / 2, size, cells)); }

Shape box_of_eight(Vec3 size) {
    shapes::Compound whole;
    for (const double x : {-0.25, 0.25}) {
        for (const double y : {-0.25, 0.25}) {
            for (const double z : {-0.25, 0.25}) {
                whole.parts.push_back({shapes::Box{size / 2}, diagonal(size) * Vec3{x, y, z}});
            }
        }
    }
    return whole;
}

void check_same_mass(const MassProperties& found, const MassProperties& wanted) {
    CHECK(found.volume == Approx(wanted.volume).epsilon(1e-12));
    CHECK(length(found.center - wanted.center) < 1e-12);
    const Mat3 error = found.covariance - wanted.covariance;
    CHECK(length(error.x) + length(error.y) + length(error.z) < 1e-12);
}

Pose any_pose(Random& random, double spread, int dimensions = 3) {
    const Vec3 position = spread * random.in_ball(dimensions);
    const Vec3 axis = dimensions == 3 ? random.direction(3) : unit_z;
    return {position, to_matrix(rotation_degrees(axis, random.uniform(0, 360)))};
}

/// Bars of whole heights above and below a strip, with a corner at each whole step. Very many
/// corners are in line, and once it is turned, nearly so.
std::vector<Vec3> skyline(Random& random, int bars) {
    std::vector<Vec3> outline;
    for (const double way : {1.0, -1.0}) {
        double height = 0;
        for (int bar = 0; bar < bars; ++bar) {
            const double x = way > 0 ? bar : bars - bar;
            const double wanted = 1 + static_cast<double>(random.below(4));
            while (height != wanted) {
                outline.push_back({x, -way * height});
                height += height < wanted ? 1 : -1;
            }
            outline.push_back({x, -way * height});
        }
        outline.push_back({way > 0 ? bars : 0.0, -way * height});
    }
    return outline;
}

std::vector<Vec3> ragged_star(Random& random, int corners) {
    std::vector<Vec3> outline;
    for (int corner = 0; corner < corners; ++corner) {
        const Quaternion turn = rotation_degrees(unit_z, 360.0 * corner / corners);
        outline.push_back(random.uniform(0.2, 1) * rotate(turn, unit_x));
    }
    return outline;
}

Shape any_concave_shape(Random& random, int dimensions) {
    if (random.below(2) == 0) {
        if (dimensions == 2) return shapes::Polygon{ragged_star(random, 14)};
        return mesh_shape(Soup().add_torus(0.8, random.uniform(0.1, 0.3), 6));
    }
    const std::array<Shape, 4> kinds{shapes::Box{{0.7, 0.2, 0.3}}, shapes::Capsule{0.1, 0.8},
                                     shapes::Cylinder{0.2, 0.4}, shapes::Sphere{0.2}};
    shapes::Compound whole;
    for (int part = 0; part < 6; ++part) {
        const Shape& kind = kinds[random.below(kinds.size())];
        const Vec3 position = random.in_ball(dimensions);
        const Vec3 axis = dimensions == 3 ? random.direction(3) : unit_z;
        whole.parts.push_back({kind, position, shapes::Turn{axis, random.uniform(0, 360)}});
    }
    return whole;
}

/// For the twin, which knows no tree, and takes a triangle for a hull like any other.
std::vector<ConvexPart> every_piece(const Composite& shape) {
    std::vector<ConvexPart> pieces = shape.parts();
    for (const auto& mesh : shape.meshes()) {
        for (std::uint32_t triangle = 0; triangle < mesh->triangles().size(); ++triangle) {
            const auto [a, b, c] = mesh->corners(triangle);
            pieces.push_back({Convex(shapes::Hull{{a, b, c}}), {}});
        }
    }
    return pieces;
}

struct TwinAnswer {
    double distance = infinity;
    double time = infinity;
};

TwinAnswer ask_all_pairs(const Composite& a, const Screw& motion_a, const Composite& b,
                         const Screw& motion_b) {
    const auto carried = [](const Screw& whole, const Pose& piece) {
        return Screw{composed(whole.start, piece), whole.velocity, whole.spin, piece.to_local({})};
    };
    const std::vector<ConvexPart> pieces_of_b = every_piece(b);
    TwinAnswer answer;
    for (const ConvexPart& of_a : every_piece(a)) {
        for (const ConvexPart& of_b : pieces_of_b) {
            const Screw first = carried(motion_a, of_a.pose);
            const Screw second = carried(motion_b, of_b.pose);
            answer.distance = std::min(
                answer.distance,
                signed_distance(of_a.convex, first.start, of_b.convex, second.start).distance);
            const auto touch = time_of_impact(of_a.convex, first, of_b.convex, second, 1);
            if (touch) answer.time = std::min(answer.time, touch->time);
        }
    }
    return answer;
}

TEST_CASE("a box has the same mass as eight boxes and as a mesh, under any map") {
    const Vec3 size{1, 2, 3};
    const Mat3 map = GENERATE(diagonal(1.0), diagonal(Vec3{2, -1, 0.5}),
                              Mat3{{1, 0.3, 0}, {0, 1, -0.7}, {0.2, 0, -1}});
    const MassProperties wanted = Convex(shapes::Box{size}, 3, map).mass_properties();
    for (const Shape& shape : {box_of_eight(size), box_mesh(size, 1), box_mesh(size, 10)}) {
        check_same_mass(Composite(shape, 3, map).mass_properties(), wanted);
    }
}

TEST_CASE("parts of different density give the mass, centre and inertia of the textbook") {
    // A ball of mass 4 pi at x = 2, and a cylinder of mass pi along x at x = -3.
    const Composite dumbbell(
        shapes::Compound{{{.shape = shapes::Sphere{1}, .position = {2, 0, 0}, .density = 3},
                          {.shape = shapes::Cylinder{0.5, 4},
                           .position = {-3, 0, 0},
                           .orientation = shapes::Turn{unit_y, 90}}}});
    const double ball = 4 * pi;
    const double rod = pi;
    CHECK(dumbbell.mass().value_or(0) == Approx(ball + rod).epsilon(1e-14));
    CHECK(length(dumbbell.mass_properties().center - unit_x) < 1e-14);
    const Mat3 inertia = (ball + rod) * dumbbell.mass_properties().inertia();
    CHECK(inertia.x.x == Approx(0.4 * ball + 0.125 * rod).epsilon(1e-14));
    CHECK(inertia.z.z ==
          Approx(ball * (0.4 + 1) + rod * ((3 * 0.25 + 16) / 12 + 16)).epsilon(1e-14));
    CHECK_FALSE(Composite(box_of_eight({1, 1, 1})).mass());
}

TEST_CASE(
    "a part within a part is scaled, turned and moved by both, and takes the nearer density") {
    const shapes::Part inner{.shape = shapes::Box{{1, 2, 3}}, .position = unit_x, .angle_deg = 30};
    const shapes::Part outer{.shape = shapes::Compound{{inner}},
                             .position = unit_z,
                             .orientation = shapes::Turn{unit_x, 50},
                             .scale = {2, -1, 3},
                             .density = 5};
    const Composite whole(shapes::Compound{{outer}});

    const Soup box = Soup().add_box({-0.5, -1, -1.5}, {1, 2, 3});
    shapes::Hull corners;
    for (const Vec3 corner : box.points) {
        const Vec3 within = rotate(inner.rotation(), corner) + unit_x;
        corners.points.push_back(rotate(outer.rotation(), diagonal(outer.scale) * within) + unit_z);
    }
    check_same_mass(whole.mass_properties(), Convex(corners).mass_properties());
    CHECK(whole.mass().value_or(0) == Approx(5 * 6 * 6).epsilon(1e-14));
}

TEST_CASE("a cavity takes away its mass") {
    const Composite hollow(
        mesh_shape(Soup().add_box({-2, -2, -2}, {4, 4, 4}).add_box({0, -0.5, -0.5}, {1, 1, 1})));
    const MassProperties& found = hollow.mass_properties();
    CHECK(found.volume == Approx(63).epsilon(1e-14));
    CHECK(found.center.x == Approx(-0.5 / 63).epsilon(1e-12));
    CHECK(63 * found.inertia().x.x == Approx((64 * 16 - 1) / 6.0).epsilon(1e-14));
}

TEST_CASE("the convex pieces of an outline cover it just once") {
    Random random(18);
    for (int round = 0; round < 300; ++round) {
        std::vector<Vec3> outline = round % 3 == 0 ? ragged_star(random, 40) : skyline(random, 9);
        const Pose pose = round % 3 == 2 ? any_pose(random, 10, 2) : Pose{};
        for (Vec3& corner : outline) corner = pose.to_world(corner);
        if (round % 2 == 0) std::reverse(outline.begin(), outline.end());
        CAPTURE(round);
        REQUIRE_FALSE(find_self_contact(outline));

        // The sums of Green's theorem.
        double area = 0;
        double polar_moment = 0;
        for (std::size_t corner = 0; corner < outline.size(); ++corner) {
            const Vec3 a = outline[corner];
            const Vec3 b = outline[(corner + 1) % outline.size()];
            area += cross(a, b).z / 2;
            polar_moment += cross(a, b).z * (dot(a, a) + dot(a, b) + dot(b, b)) / 12;
        }
        const MassProperties found = Composite(shapes::Polygon{outline}, 2).mass_properties();
        REQUIRE(found.volume == Approx(std::abs(area)).epsilon(1e-12));
        REQUIRE(found.inertia().z.z + length_squared(found.center) ==
                Approx(polar_moment / area).epsilon(1e-12));
    }
}

TEST_CASE("an outline that crosses, touches or doubles back on itself says where") {
    const auto place = [](const std::vector<Vec3>& outline) {
        const std::optional<SelfContact> contact = find_self_contact(outline);
        return contact ? contact->place : unit_z;
    };
    CHECK(place({{0, 0}, {2, 2}, {2, 0}, {0, 2}}) == Vec3{1, 1});
    CHECK(place({{0, 0}, {4, 0}, {4, 2}, {2, 0}, {0, 2}}) == Vec3{2, 0});
    CHECK(place({{0, 0}, {4, 0}, {4, 2}, {2, 1e-9}, {0, 2}}) == unit_z);
    CHECK(place({{0, 0}, {4, 0}, {3, 0}, {0, 2}}) == Vec3{3, 0});
    CHECK(place({{0, 0}, {4, 0}, {4, 0}, {0, 2}, {0, 0}}) == unit_z);
}

TEST_CASE("distance and time of impact agree with a twin that tries all pairs of pieces") {
    const int dimensions = GENERATE(2, 3);
    Random random(dimensions);
    int apart = 0;
    int hits = 0;
    for (int round = 0; round < 60; ++round) {
        CAPTURE(dimensions, round);
        const Composite a(any_concave_shape(random, dimensions), dimensions);
        const Composite b(any_concave_shape(random, dimensions), dimensions);
        Screw motion_a{any_pose(random, 0.5, dimensions)};
        Screw motion_b{any_pose(random, 3.5, dimensions)};
        motion_b.velocity = 1.5 * random.in_ball(dimensions) - motion_b.start.position;
        for (Screw* motion : {&motion_a, &motion_b}) {
            if (round % 3 == 0) continue;
            motion->spin = 4 * (dimensions == 3 ? random.in_ball(3) : random.uniform() * unit_z);
        }

        const TwinAnswer twin = ask_all_pairs(a, motion_a, b, motion_b);
        const Separation found = signed_distance(a, motion_a.start, b, motion_b.start);
        const auto touch = time_of_impact(a, motion_a, b, motion_b, 1);
        CHECK(length(found.point_a + found.distance * found.normal - found.point_b) < 1e-9);
        CHECK(intersects(a, motion_a.start, b, motion_b.start) == (found.distance <= 0));
        if (found.distance <= 0) {
            // One shape may lie deeper in the other than any two pieces overlap.
            CHECK(found.distance <= twin.distance + 1e-9);
            CHECK((touch && touch->time == 0));
            continue;
        }
        ++apart;
        CHECK(found.distance == Approx(twin.distance).epsilon(0).margin(1e-9));
        REQUIRE(touch.has_value() == (twin.time <= 1));
        if (!touch) continue;
        ++hits;
        CHECK(touch->time == Approx(twin.time).epsilon(0).margin(1e-9));
    }
    CHECK(hits > 15);
    CHECK(apart > hits);
}

TEST_CASE("a box is as far from a shape, and no deeper in it, as eight boxes or as a mesh") {
    const Vec3 size{1, 2, 3};
    const Convex box(shapes::Box{size});
    const std::array twins{Composite(box_of_eight(size)), Composite(box_mesh(size, 1)),
                           Composite(box_mesh(size, 10))};
    const Shape shape = GENERATE(Shape(shapes::Sphere{0.3}), Shape(shapes::Box{{0.4, 0.5, 0.6}}),
                                 Shape(shapes::Cone{0.3, 0.7}), box_mesh({0.4, 0.5, 0.6}, 2));
    const Composite other(shape);
    const Convex convex(is_convex(shape) ? shape : shapes::Box{{0.4, 0.5, 0.6}});
    Random random(7);
    for (int round = 0; round < 60; ++round) {
        CAPTURE(shape.index(), round);
        const Pose pose = any_pose(random, 1.7);
        const double wanted = signed_distance(box, {}, convex, pose).distance;
        for (const Composite& twin : twins) {
            const double found = signed_distance(twin, {}, other, pose).distance;
            CHECK(found >= wanted - 1e-9);
            CHECK((wanted > 0 ? found <= wanted + 1e-9 : found < 0));
        }
    }
}

TEST_CASE("a ball in the solid of a mesh is deep in it, and one in a cavity is clear of it") {
    const Composite hollow(
        mesh_shape(Soup().add_box({-5, -5, -5}, {10, 10, 10}).add_box({-1, -1, -1}, {2, 2, 2})));
    const Composite ball(shapes::Sphere{0.25});
    const Separation buried = signed_distance(hollow, {}, ball, {{4, 0, 0}});
    CHECK(buried.distance == Approx(-1.25));
    CHECK(length(buried.normal - unit_x) < 1e-12);
    CHECK(length(signed_distance(ball, {{4, 0, 0}}, hollow, {}).normal + unit_x) < 1e-12);
    CHECK(signed_distance(hollow, {}, ball, {{0.5, 0, 0}}).distance == Approx(0.25));
}

TEST_CASE("the cuts within a polygon do not show in the depth of a disc") {
    const Composite bracket(shapes::Polygon{{{2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0}}}, 2);
    for (const double radius : {0.0, 0.1}) {
        const Composite disc(shapes::Sphere{radius}, 2);
        for (const double x : {0.35, 0.5, 1.0, 1.5}) {
            const Separation found = signed_distance(bracket, {}, disc, {{x, 0.3}});
            CHECK(found.distance == Approx(-0.3 - radius));
            CHECK(length(found.normal + unit_y) < 1e-12);
        }
    }
}

TEST_CASE("a hit on a joint of a flat side has the normal of that side") {
    const Vec3 size{2, 2, 2};
    const Shape shape = GENERATE_COPY(box_of_eight(size), box_mesh(size, 2));
    const Composite block(shape);
    const auto touch = time_of_impact(block, {}, block, {{{1, 0, 5}}, {0, 0, -6}}, 1);
    REQUIRE(touch);
    CHECK(touch->time == Approx(0.5).epsilon(1e-10));
    CHECK(length(touch->separation.normal - unit_z) < 1e-6);
}

}  // namespace
}  // namespace carom::test
