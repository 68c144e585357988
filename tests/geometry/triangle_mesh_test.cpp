#include "carom/geometry/triangle_mesh.hpp"

#include "carom/geometry/mesh_shape.hpp"
#include "carom/math/random.hpp"
#include "carom/math/rotation.hpp"
#include "geometry/approx.hpp"
#include "geometry/meshes.hpp"

namespace carom {
namespace {

using test::Soup;

/// Holds in any winding and order, and mending again changes nothing.
void check_solid(Soup soup, double volume, double precision = 1e-12) {
    Random random(3);
    for (int trial = 0; trial < 4; ++trial) {
        const TriangleMesh mesh = soup.mesh();
        REQUIRE(mesh.is_closed());
        CHECK_THAT(mesh.mass_properties().volume, WithinRel(volume, precision));
        const TriangleMesh again(mesh.points(), mesh.triangles());
        CHECK((again.triangles() == mesh.triangles()));
        CHECK(again.points() == mesh.points());

        random.shuffle(std::span(soup.triangles));
        for (auto& triangle : soup.triangles) {
            if (random.below(2) == 0) std::swap(triangle[0], triangle[1]);
        }
    }
}

Soup unit_cube(int cells = 1, int top_cells = 0) {
    return Soup().add_box({}, {1, 1, 1}, cells, top_cells);
}

}  // namespace

TEST_CASE("a box of triangles has the links and the mass of a box") {
    const TriangleMesh mesh = Soup().add_box({1, 2, 3}, {2, 4, 6}).mesh();
    CHECK(mesh.points().size() == 8);
    for (std::uint32_t edge = 0; edge < mesh.edge_count(); ++edge) {
        const std::uint32_t other = mesh.next_on_edge(edge);
        CHECK(mesh.next_on_edge(other) == edge);
        CHECK(mesh.edge_start(other) == mesh.edge_end(edge));
        CHECK(std::ranges::count(mesh.fan(mesh.edge_start(edge)), edge) == 1);
        CHECK(dot(mesh.normal(edge / 3), mesh.corners(edge / 3)[0] - Vec3{2, 4, 6}) > 0);
    }
    const MassProperties mass = mesh.mass_properties();
    CHECK_THAT(mass.volume, WithinRel(48, 1e-14));
    CHECK(length(mass.center - Vec3{2, 4, 6}) < 1e-14);
    CHECK_THAT(mass.covariance.z.z, WithinRel(36.0 / 12, 1e-14));
    CHECK(mass.covariance.x.y == 0);
    CHECK(mesh.support({1, -1, 1}) == Vec3{3, 2, 9});

    const TriangleMesh mirrored = mesh.mapped(diagonal({-1, 2, 1}), {1, 0, 0});
    CHECK_THAT(mirrored.mass_properties().volume, WithinRel(96, 1e-14));
    CHECK(mirrored.encloses({-1, 8, 6}));
}

TEST_CASE("a ray through the edges and corners of a mesh still tells inside from outside") {
    const TriangleMesh mesh = unit_cube(4).add_box({2, 0, 0}, {1, 1, 1}, 4).mesh();
    for (const double y : {0.25, 0.5, 0.625}) {
        for (const double z : {0.25, 0.5, 0.625}) {
            CHECK(mesh.encloses({0.5, y, z}));
            CHECK(!mesh.encloses({1.5, y, z}));
        }
    }
    CHECK(!mesh.encloses({1.5, 0, 0}));
    CHECK(!mesh.encloses({1.5, 1, 1}));
}

TEST_CASE("shells are wound by how they nest") {
    SECTION("apart") { check_solid(unit_cube().add_box({2, 0, 0}, {1, 2, 1}), 3); }
    SECTION("a cavity, with a pebble in it") {
        Soup soup = Soup().add_box({-2, -2, -2}, {5, 5, 5}).add_box({-1, -1, -1}, {3, 3, 3});
        CHECK(!soup.mesh().encloses({}));
        check_solid(soup.add_box({}, {1, 1, 1}), 125 - 27 + 1);
    }
    SECTION("one pokes into the other") {
        check_solid(unit_cube().add_box({0.25, 0.25, 0.5}, {0.5, 0.5, 1}), 1.25);
    }
    SECTION("within the box of a ring, but not in it") {
        const Soup ring = Soup().add_torus(3, 1, 12);
        check_solid(Soup(ring).add_box({}, {0.5, 0.5, 0.5}),
                    ring.mesh().mass_properties().volume + 0.125);
    }
}

TEST_CASE("solids that touch are closed") {
    SECTION("at an edge") { check_solid(unit_cube().add_box({1, 1, 0}, {1, 1, 1}), 2); }
    SECTION("eight, face to face") {
        Soup soup;
        for (const double x : {0, 1}) {
            for (const double y : {0, 1}) {
                for (const double z : {0, 1}) soup.add_box({x, y, z}, {1, 1, 1});
            }
        }
        CHECK(soup.mesh().triangles().size() == 48);
        check_solid(soup, 8);
    }
    SECTION("at a face that each cuts along another diagonal") {
        Soup soup = Soup().add_box({-1, 0, 0}, {1, 1, 1});
        for (Vec3& point : soup.points) point = {point.x, 1 - point.y, point.z};
        check_solid(soup.add_box({}, {2, 1, 1}), 3);
    }
}

TEST_CASE("a cavity may touch the shell around it") {
    const Vec3 corner = GENERATE(Vec3{1, 1, 0}, Vec3{1, 1, 2}, Vec3{0, 0, 0}, Vec3{2, 2, 2});
    check_solid(Soup().add_box({}, {3, 3, 3}).add_box(corner, {1, 1, 1}), 26);
}

TEST_CASE("a heap of cubes has their volume, however they touch and their faces are cut") {
    Random random(GENERATE(range(0, 12)));
    const Quaternion turn =
        rotation_degrees({1, 2, 3}, 40.0 * static_cast<double>(random.below(2)));
    Soup heap;
    int cubes = 0;
    for (int cell = 0; cell < 64; ++cell) {
        if (random.below(5) == 0) continue;
        ++cubes;
        const std::array place{cell % 4, cell / 4 % 4, cell / 16};
        Vec3 low;
        Vec3 size;  // a mirror image has the other diagonals
        for (int axis = 0; axis < 3; ++axis) {
            const bool is_mirrored = random.below(2) == 0;
            low[axis] = place[axis] + (is_mirrored ? 1 : 0);
            size[axis] = is_mirrored ? -1 : 1;
        }
        heap.add_box(low, size);
    }
    for (Vec3& point : heap.points) point = rotate(turn, point);
    check_solid(heap, cubes);
}

TEST_CASE("what exporters leave behind is mended") {
    SECTION("T-junctions") { check_solid(unit_cube(2, 3), 1); }
    SECTION("T-junctions, turned and rounded to single precision") {
        Soup soup = unit_cube(2, 5);
        for (Vec3& point : soup.points) {
            point = rotate(rotation_by({0.3, 0.2, 0.9}), point);
            for (int axis = 0; axis < 3; ++axis) point[axis] = static_cast<float>(point[axis]);
        }
        check_solid(soup, 1, 1e-6);
    }
    SECTION("T-junctions filled with triangles of no area") {
        Soup soup = unit_cube(1, 2);
        soup.add({0, 0, 1}, {0.5, 0, 1}, {1, 0, 1}).add({0, 1, 1}, {0.5, 1, 1}, {1, 1, 1});
        soup.add({0, 0, 1}, {0, 0.5, 1}, {0, 1, 1}).add({1, 0, 1}, {1, 0.5, 1}, {1, 1, 1});
        CHECK(soup.mesh().triangles().size() == 22);
        check_solid(soup, 1);
    }
    SECTION("doubled and collapsed triangles") {
        check_solid(unit_cube().add_sheet({}, unit_x, unit_y).add({}, {}, unit_x), 1);
        check_solid(unit_cube().add_box({}, {1, 1, 1}), 1);
    }
    SECTION("a crack below the width of a seam, but not one above it") {
        Soup soup = unit_cube();
        soup.points.back().z += 1.5e-6;
        check_solid(soup, 1, 1e-6);
        soup.points.back().z += 0.5e-6;
        CHECK(!soup.mesh().is_closed());
    }
    SECTION("but a foil keeps its rim") { check_solid(Soup().add_box({}, {1, 1, 1e-8}), 1e-8); }
}

TEST_CASE("an open mesh knows where, and a sheet with two sides becomes one") {
    Soup soup = unit_cube();
    soup.triangles.resize(10);
    const auto hole = soup.mesh().hole();
    REQUIRE(hole);
    CHECK(hole->triangles == 1);
    CHECK(hole->from.z == 1);
    CHECK(hole->to.z == 1);

    const TriangleMesh sheet =
        Soup().add_sheet({}, unit_x, unit_y, 2).add_sheet({}, unit_y, unit_x, 2).mesh();
    REQUIRE(sheet.triangles().size() == 8);
    for (std::uint32_t triangle = 0; triangle < 8; ++triangle) {
        CHECK(sheet.normal(triangle) == unit_z);
    }
}

TEST_CASE("lists that make no surface say why") {
    const std::vector<Vec3> points{{}, unit_x, unit_y, 2 * unit_x};
    CHECK(shapes::Mesh().fault() == "a mesh needs a file, or points and triangles");
    CHECK(shapes::Mesh(points, {{0, 1, 4}}).fault() ==
          "triangles[0] names point 4, but the points count from 0 to 3");
    CHECK(shapes::Mesh(points, {{0, 1, 3}}).fault() == "no triangle of the mesh has any area");
    CHECK(shapes::Mesh(points, {{0, 1, 2}}).surface()->points().size() == 3);
}

}  // namespace carom
