#include "approx.hpp"
#include "audit.hpp"
#include "carom/geometry/time_of_impact.hpp"

namespace carom::test {
namespace {

Separation answer_to(const HardPair& pair, const QueryOptions& options = {}) {
    return signed_distance(pair.a->convex, pair.pose_a, pair.b->convex, pair.pose_b, options);
}

Approx distance_of(const HardPair& pair, double distance) {
    return Approx(distance).epsilon(0).margin(2 * allowed_error(pair));
}

double signed_gap(const Shape& a, const Shape& b, const Pose& pose_b = {}) {
    const Separation answer = signed_distance(Convex(a), {}, Convex(b), pose_b);
    CHECK(answer.converged);
    return answer.distance;
}

Approx closely(double value) { return Approx(value).epsilon(0).margin(1e-9); }

TEST_CASE("identical, concentric and coaxial round shapes have their exact depth") {
    const shapes::Cylinder cylinder{0.5, 3};
    const shapes::Cone cone{1, 2};
    const shapes::Ellipsoid ellipsoid{{1, 0.9999, 1.0001}};
    CHECK(signed_gap(cylinder, cylinder) == closely(-1));
    CHECK(signed_gap(cylinder, cylinder, {{1e-7, 0, 0.5}}) == closely(-1 + 1e-7));
    CHECK(signed_gap(cylinder, shapes::Capsule{0.25, 1}) == closely(-0.75));
    CHECK(signed_gap(cone, cone) == closely(-4 / std::sqrt(5.0)));  // rim to opposite side
    CHECK(signed_gap(ellipsoid, ellipsoid) == closely(-1.9998));
    CHECK(signed_gap(shapes::Sphere{1}, shapes::Sphere{2}) == -3);
    CHECK(signed_gap(shapes::Capsule{1, 2}, shapes::Capsule{1, 2}) == -2);
}

TEST_CASE("shapes without thickness touch but have no depth in their own plane") {
    const shapes::Box plate{{2, 2, 0}};
    const shapes::Hull triangle{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
    CHECK(signed_gap(plate, triangle) == 0);
    CHECK(signed_gap(plate, triangle, {{3, 0, 0}}) == 2);
    CHECK(signed_gap(shapes::Point{}, shapes::Point{}) == 0);
    CHECK(intersects(Convex(plate), {}, Convex(triangle), {{1, 0, 0}}));
    CHECK_FALSE(intersects(Convex(plate), {}, Convex(triangle), {{0, 0, 1e-12}}));
}

TEST_CASE("a small shape at the middle of a huge cone gets points on both") {
    const Specimen cone(shapes::Cone{5e3, 2e4}, 3);
    const Specimen small(shapes::Cone{0.5, 1}, 3);
    const HardPair pair{&small, &cone, {}, {{1e-9, 0, 0}}};
    CHECK(fault_in(pair, answer_to(pair), 4) == no_fault);
}

TEST_CASE("hard pairs pass the audit, by the shortcuts and by the search") {
    const auto [seed, dimensions, scale] =
        GENERATE(table<int, int, double>({{1, 3, 1.0}, {2, 3, 1e-6}, {3, 3, 1e6}, {4, 2, 1.0}}));
    const std::function<void(const TraceStep&)> ignore = [](const TraceStep& /*step*/) {};
    HardPairs pairs(seed, dimensions, 110, scale);
    for (int number = 0; number < 1200; ++number) {
        const HardPair pair = pairs.next();
        CAPTURE(seed, number, pair.family);
        const Separation answer = answer_to(pair);
        REQUIRE(fault_in(pair, answer, 1) == no_fault);
        if (answer.iterations == 0) {
            REQUIRE(fault_in(pair, answer_to(pair, {.trace = &ignore}), 0) == no_fault);
        }
    }
}

TEST_CASE("slivers on shapes of very different size, touching or far apart, pass the audit") {
    const auto [seed, number, scale] =
        GENERATE(table<int, int, double>({{106, 264, 1e-6}, {168, 3511, 1.0}}));
    HardPairs pairs(seed, 3, 110, scale);
    for (int skipped = 0; skipped < number; ++skipped) pairs.next();
    const HardPair pair = pairs.next();
    CHECK(fault_in(pair, answer_to(pair), 1) == no_fault);
}

TEST_CASE("swapping, moving, scaling and guessing change only what they should") {
    const int dimensions = GENERATE(2, 3);
    HardPairs pairs(5, dimensions, 66);
    HardPairs larger(5, dimensions, 66, 1024);  // the same pairs: a power of two rounds alike
    Random random(6);
    for (int number = 0; number < 500; ++number) {
        const HardPair pair = pairs.next();
        CAPTURE(dimensions, number, pair.family);
        const Separation answer = answer_to(pair);
        const Approx same = distance_of(pair, answer.distance);
        REQUIRE(answer_to(larger.next()).distance / 1024 == same);
        REQUIRE(answer_to(pair, {.guess = answer.normal}).distance == same);
        REQUIRE(answer_to(pair, {.guess = random.direction(dimensions)}).distance == same);

        const Separation swapped = answer_to({pair.b, pair.a, pair.pose_b, pair.pose_a});
        REQUIRE(swapped.distance == same);
        REQUIRE(gap_along(pair, -swapped.normal) == same);

        const Pose shift{random.in_ball(dimensions), to_matrix(rotation_degrees(unit_z, number))};
        const auto shifted = [&](const Pose& pose) {
            return Pose{shift.to_world(pose.position), shift.rotation * pose.rotation};
        };
        const HardPair moved{pair.a, pair.b, shifted(pair.pose_a), shifted(pair.pose_b)};
        REQUIRE(answer_to(moved).distance == distance_of(moved, answer.distance));

        HardPair touching = pair;
        touching.pose_b.position -= answer.distance * answer.normal;
        if (answer.distance <= 0) REQUIRE(answer_to(touching).distance == distance_of(pair, 0));
    }
}

TEST_CASE("polygons agree with the separating-axis test") {
    HardPairs pairs(9, 2, 66);
    int overlapping = 0;
    for (int number = 0; number < 1500; ++number) {
        const HardPair pair = pairs.next();
        const auto is_polygon = [](const Convex& convex) {
            return convex.polytope() && convex.polytope()->rank == 2;
        };
        if (!is_polygon(pair.a->convex) || !is_polygon(pair.b->convex)) continue;
        const double gap = greatest_gap_on_axes(pair);
        const double distance = answer_to(pair).distance;
        REQUIRE(std::min(distance, 0.0) == distance_of(pair, std::min(gap, 0.0)));
        overlapping += gap < 0 ? 1 : 0;
    }
    CHECK(overlapping > 100);
}

TEST_CASE("a limit stops the search early with a lower bound") {
    const Convex egg(shapes::Ellipsoid{{1, 2, 3}});
    const Pose far{{5, 6, 7}};
    const Separation full = distance(egg, {}, egg, far);
    const Separation brief = distance(egg, {}, egg, far, {.limit = 0.5});
    CHECK(brief.distance > 0.5);
    CHECK(brief.distance <= full.distance);
    CHECK(brief.iterations == 1);
}

TEST_CASE("times of impact match closed forms") {
    const Convex ball(shapes::Sphere{0.5});
    const Convex sheet(shapes::Box{{1e-9, 4, 4}});
    const auto bullet = time_of_impact(sheet, {}, ball, {{{-10.5, 1, 1}}, {1e6, 0, 0}}, 1);
    REQUIRE(bullet);
    CHECK(bullet->time == Approx(1e-5).epsilon(1e-9));
    CHECK(bullet->separation.normal.x == closely(-1));

    // The tip of a rod of length 2, turning about its other end, reaches a wall at 1 after 30
    // degrees.
    const Convex rod(shapes::Box{{0, 2, 0}});
    const Screw swing{{{-1, 1, 0}}, {}, {0, 0, -1}, {0, -1, 0}};
    const Convex wall(shapes::Box{{0, 10, 10}});
    CHECK(time_of_impact(rod, swing, wall, {}, 10).value().time == closely(pi / 6));
    CHECK_FALSE(time_of_impact(rod, swing, wall, {}, 0.5));

    const Screw approach{{{3, 0, 0}}, {-1, 0, 0}};
    CHECK(time_of_impact(ball, {}, ball, approach, 2).value().time == 2);
    CHECK(time_of_impact(ball, {}, ball, approach, 2, 0.5).value().time == 1.5);
    CHECK(time_of_impact(ball, {}, ball, {{{0.5, 0, 0}}, {1, 0, 0}}, 2).value().time == 0);
}

TEST_CASE("rounding does not carry a point from afar through a sheet without thickness") {
    const Convex sheet(shapes::Box{{0, 1, 1}});
    const Convex point(shapes::Point{});
    Random random(4);
    for (int trial = 0; trial < 100; ++trial) {
        const Screw shot{{{random.uniform(1e6, 1e7), 0.1, 0}}, {-random.uniform(1e7, 1e8), 0, 0}};
        REQUIRE(time_of_impact(sheet, {}, point, shot, 1));
    }
}

TEST_CASE("what turns just clear of a floor never touches it") {
    const Convex floor(shapes::Box{{100, 100, 2}});
    const Mat3 lying = to_matrix(rotation_degrees(unit_x, 90));
    const Screw wheel{{{0, 0, 2 + 1e-9}, lying}, {1, 0, 0}, {0, 1e3, 0}};
    CHECK_FALSE(time_of_impact(floor, {}, Convex(shapes::Cylinder{1, 1}), wheel, 10));
    const Screw top{{{0, 0, 1.5 + 1e-9}}, {1, 0, 0}, {0, 0, 50}};
    CHECK_FALSE(time_of_impact(floor, {}, Convex(shapes::Box{{1, 1, 1}}), top, 10));
    const Screw tumbler{{{0, 0, 1 + std::sqrt(0.5) + 1e-9}}, {}, {0, 20, 0}};
    CHECK_FALSE(time_of_impact(floor, {}, Convex(shapes::Box{{1, 1, 1}}), tumbler, 10));
}

TEST_CASE("no sample before the time of impact meets, and the shapes touch then") {
    const int dimensions = GENERATE(2, 3);
    HardPairs pairs(11, dimensions, 66);
    Random random(12);
    int hits = 0;
    for (int number = 0; number < 300; ++number) {
        const HardPair pair = pairs.next();
        const Convex& a = pair.a->convex;
        const Convex& b = pair.b->convex;
        const double size = a.bounding_radius() + b.bounding_radius() + 0.1;
        const auto some_spin = [&] {
            const Vec3 spin = random.in_ball(3) * (number % 3 * 10);
            return dimensions == 2 ? spin.z * unit_z : spin;
        };
        const Vec3 start = size * random.direction(dimensions);
        const Screw motion_a{{{}, pair.pose_a.rotation}, {}, some_spin()};
        const Screw motion_b{{start, pair.pose_b.rotation},
                             size * random.in_ball(dimensions) - 2 * start,
                             some_spin()};
        const auto touch = time_of_impact(a, motion_a, b, motion_b, 1);
        CAPTURE(dimensions, number);
        bool met_earlier = false;
        for (int sample = 0; sample < 400; ++sample) {
            const double time = (touch ? touch->time : 1) * sample / 400;
            met_earlier = met_earlier || intersects(a, motion_a.at(time), b, motion_b.at(time));
        }
        REQUIRE_FALSE(met_earlier);
        if (!touch) continue;
        ++hits;
        REQUIRE(touch->converged);
        REQUIRE(std::abs(touch->separation.distance) <= 1e-9 * size);
    }
    CHECK(hits > 100);
}

}  // namespace
}  // namespace carom::test
