#include <algorithm>
#include <numbers>
#include <set>

#include "carom/model/build.hpp"
#include "carom/model/solid.hpp"
#include "support/catch.hpp"

// What a sound scenario builds. tests/cli/test_bad_scenes.py has the unsound ones.
namespace carom {
namespace {

Scenario with_layout(LayoutSpec layout) {
    Scenario scenario;
    scenario.layouts.push_back(std::move(layout));
    return scenario;
}

Scenario in_box(LayoutSpec layout, int dimensions, double side, bool periodic) {
    Scenario scenario = with_layout(std::move(layout));
    scenario.bounds = {
        VectorSpec::of({}, dimensions), VectorSpec::of({side, side, side}, dimensions), {periodic}};
    return scenario;
}

Scene racked(RackSpec rack, TablePreset preset = TablePreset::pool_9ft, std::uint64_t seed = 1) {
    Scenario scenario = with_layout({rack});
    scenario.table = {.preset = preset};
    scenario.simulation.seed = seed;
    return build_scene(scenario);
}

Vec3 place_of(const Scene& scene, const std::string& id) {
    return scene.bodies.positions.at(scene.bodies.ids.find(id).value());
}

/// By trying every pair.
double narrowest_gap(const Scene& scene) {
    const std::vector<Vec3>& positions = scene.bodies.positions;
    double narrowest = infinity;
    for (BodyIndex a = 0; a < scene.body_count(); ++a) {
        for (BodyIndex b = 0; b < a; ++b) {
            narrowest =
                std::min(narrowest, length(scene.space.shortest(positions[a] - positions[b])) -
                                        scene.kind_of(a).radius - scene.kind_of(b).radius);
        }
        for (const Wall& wall : scene.walls) {
            if (const auto* plane = std::get_if<walls::Plane>(&wall.shape)) {
                narrowest = std::min(narrowest, dot(positions[a] - plane->point, plane->normal) -
                                                    scene.kind_of(a).radius);
            }
        }
    }
    return narrowest;
}

/// Whether a ball centred here would touch a cushion or have dropped.
bool is_stopped_at(const Scene& scene, Vec3 point, double radius) {
    for (const Wall& wall : scene.walls) {
        if (const auto* pocket = std::get_if<walls::Pocket>(&wall.shape)) {
            if (length(point - pocket->center) <= pocket->radius) return true;
        } else if (const auto* jaw = std::get_if<walls::Jaw>(&wall.shape)) {
            if (length(point - jaw->center) <= jaw->radius + radius) return true;
        } else {
            const std::vector<Vec3>& points = std::get<walls::Polyline>(wall.shape).points;
            for (std::size_t i = 1; i < points.size(); ++i) {
                const Vec3 span = points[i] - points[i - 1];
                const Vec3 offset = point - points[i - 1];
                const double share = std::clamp(dot(offset, span) / dot(span, span), 0.0, 1.0);
                if (length(offset - share * span) <= radius) return true;
            }
        }
    }
    return false;
}

/// Floods the cloth from just inside a pocket, and says whether the flood gets behind the cushions.
bool leaks_near(const Scene& scene, Vec3 mouth) {
    constexpr double radius = 0.006;
    constexpr int reach = 36;
    const Vec3 inward = unit(Vec3{scene.table->length / 2, scene.table->width / 2, 0} - mouth);
    const Vec3 start = mouth + 0.05 * inward;

    std::set<std::pair<int, int>> seen;
    std::vector<std::pair<int, int>> waiting{{0, 0}};
    while (!waiting.empty()) {
        const auto [i, j] = waiting.back();
        waiting.pop_back();
        const Vec3 point = start + radius * Vec3{1.0 * i, 1.0 * j, 0};
        if (point.x > 0.07 && point.y > 0.07) continue;  // the open table
        if (!seen.emplace(i, j).second || is_stopped_at(scene, point, radius)) continue;
        if (std::max(std::abs(i), std::abs(j)) == reach) {
            if (point.x < 0 || point.y < 0) return true;
            continue;
        }
        waiting.insert(waiting.end(), {{i + 1, j}, {i - 1, j}, {i, j + 1}, {i, j - 1}});
    }
    return false;
}

}  // namespace

TEST_CASE("a vector keeps its other parts when one is set") {
    VectorSpec velocity{3, 4};
    velocity.set_length(10);
    CHECK(length(velocity.value() - Vec3{6, 8, 0}) < 1e-14);
    velocity.set_angle_deg(90);
    CHECK(velocity.value() == Vec3{0, 10, 0});
    velocity.set_component(0, 1);
    CHECK(velocity.value() == Vec3{1, 10, 0});

    VectorSpec still{0, 0};
    still.set_angle_deg(180);
    still.set_length(2);
    CHECK(still.value() == Vec3{-2, 0, 0});

    VectorSpec faster;
    faster.set_length(6);
    CHECK(length(faster.over({1, 2, 2}).value() - Vec3{2, 4, 4}) < 1e-14);
}

TEST_CASE("ids are found in both directions, and clashes are named") {
    BodyIds ids;
    CHECK_FALSE(ids.add("cue"));
    CHECK_FALSE(ids.add_numbered("a", 1, 20));
    for (int i = 0; i < 100; ++i)
        CHECK_FALSE(ids.add_numbered("r" + std::to_string(i) + "-", 1, 3));
    for (BodyIndex body = 0; body < 321; ++body) CHECK(ids.find(ids[body]) == body);
    for (const char* absent : {"a0", "a01", "a21", "a", "a+1", ""}) CHECK_FALSE(ids.find(absent));

    CHECK(ids.add("a7") == 7U);
    CHECK(ids.add_numbered("a1", 1, 5000) == 11U);
}

TEST_CASE("a body's keys beat its layout's, and those the defaults") {
    Scenario scenario =
        with_layout({RowSpec{.count = 2, .start = {10, 0}}, {.radius = 2, .mass = 5}});
    scenario.defaults = {.velocity = {1, 0}, .shape = shapes::Box{{1, 2, 0}}, .density = 3};
    scenario.bodies = {{.position = {0, 0}}, {.position = {5, 0}, .radius = 1, .is_static = true}};
    scenario.overrides = {{.id = "2", .mass = 7}};
    scenario.overrides[0].velocity.set_length(4);
    const Scene scene = build_scene(scenario);

    CHECK(scene.bodies.ids[1] == "b1");
    CHECK_THAT(scene.kind_of(0).mass, WithinRel(6.0, 1e-15));
    CHECK_THAT(scene.kind_of(0).solid->inverse_inertia.z.z, WithinRel(12 / 5.0, 1e-14));
    CHECK(scene.kind_of(1).mass == 3 * pi);
    CHECK(scene.kind_of(2).mass == 5);
    CHECK(scene.kind_of(3).mass == 7);
    CHECK(scene.kind_of(3).radius == 2);
    CHECK(scene.bodies.positions[3] == Vec3{14, 0, 0});
    CHECK(scene.bodies.velocities == std::vector<Vec3>{{1, 0, 0}, {}, {1, 0, 0}, {4, 0, 0}});
}

TEST_CASE("auto takes the step solver only where the event solver will not do") {
    Scenario scenario;
    scenario.bodies = {{.position = {0, 0}, .restitution = 1}};
    scenario.defaults.restitution = 0.5;
    scenario.gravity = {0, -1};
    CHECK(choose_solver(scenario) == SolverKind::event);

    Scenario changed = scenario;
    SECTION("a lossy body") { changed.bodies[0].restitution.reset(); }
    SECTION("rough bounds") { changed.bounds = {{-1, -1}, {1, 1}, {}, {}, Friction{0.1}}; }
    SECTION("drag") { changed.drag = 1; }
    SECTION("no continuous detection") { changed.simulation.continuous = false; }
    SECTION("a stretched ball") { changed.bodies[0].scale = VectorSpec{1, 2}; }
    CHECK(build_scene(changed).settings.solver == SolverKind::step);
}

TEST_CASE("layouts count on from each other unless they have a prefix") {
    Scenario scenario;
    scenario.layouts = {{RowSpec{.count = 2}},
                        {RowSpec{.count = 2, .start = {0, 2}}, {}, "x"},
                        {RackSpec{.rows = 2, .apex = {0, 5}, .angle_deg = 90}}};
    const Scene scene = build_scene(scenario);
    CHECK(scene.bodies.ids[2] == "x1");
    CHECK(place_of(scene, "3") == Vec3{0, 5, 0});
    CHECK(place_of(scene, "4") == Vec3{0.5, 5 + std::numbers::sqrt3 / 2, 0});
}

TEST_CASE("game racks follow their rules for every seed") {
    constexpr double middle = 0.635;
    constexpr double row = 0.028575 * std::numbers::sqrt3;
    const auto is_at = [&](const Scene& scene, const char* id, int rows_back, double radii_aside) {
        const Vec3 place = place_of(scene, id);
        return std::abs(place.x - 1.905 - rows_back * row) < 1e-12 &&
               std::abs(std::abs(place.y - middle) - radii_aside * 0.028575) < 1e-12;
    };
    std::set<double> places_of_four;
    for (std::uint64_t seed = 1; seed <= 40; ++seed) {
        const Scene eight = racked({RackPattern::eight_ball}, TablePreset::pool_9ft, seed);
        const Scene nine = racked({RackPattern::nine_ball}, TablePreset::pool_9ft, seed);
        const Scene ten = racked({RackPattern::ten_ball}, TablePreset::pool_9ft, seed);
        CHECK((is_at(eight, "1", 0, 0) && is_at(eight, "8", 2, 0)));
        CHECK((is_at(nine, "1", 0, 0) && is_at(nine, "9", 2, 0) && nine.body_count() == 9));
        CHECK((is_at(ten, "10", 2, 0) && is_at(ten, "2", 3, 3) && is_at(ten, "3", 3, 3)));

        int stripes_in_corners = 0;
        for (const char* id : {"9", "10", "11", "12", "13", "14", "15"}) {
            stripes_in_corners += is_at(eight, id, 4, 4) ? 1 : 0;
        }
        CHECK(stripes_in_corners == 1);
        places_of_four.insert(place_of(eight, "4").y);
    }
    CHECK(places_of_four.size() > 5);
}

TEST_CASE("jitter moves the balls of a rack but never into each other") {
    const Scene even = racked({.gap = 0.001});
    const Scene loose = racked({.jitter = 0.0005});
    CHECK_THAT(narrowest_gap(even), WithinAbs(0.001, 1e-15));
    CHECK(narrowest_gap(loose) > 0);
    for (BodyIndex body = 0; body < 15; ++body) {
        const double strayed = length(loose.bodies.positions[body] - even.bodies.positions[body]);
        CHECK((strayed > 0 && strayed <= 0.0005));
    }
}

TEST_CASE("snooker's colours stand on their spots, with the reds just behind the pink") {
    const Scene scene = racked({RackPattern::snooker}, TablePreset::snooker);
    const std::vector<Vec3> spots{{0.737, 0.597},  {0.737, 1.181},   {0.737, 0.889},
                                  {1.7845, 0.889}, {2.67675, 0.889}, {3.245, 0.889}};
    REQUIRE(scene.body_count() == 21);
    for (std::size_t i = 0; i < spots.size(); ++i) {
        CHECK(length(horizontal(scene.bodies.positions[15 + i]) - spots[i]) < 1e-12);
    }
    CHECK_THAT(place_of(scene, "1").x - 2.67675, WithinAbs(0.0523875 + 1e-4, 1e-12));
}

TEST_CASE("a lattice has its sites, its spacing and exactly its temperature") {
    struct Case {
        LatticePattern pattern;
        int dimensions;
        BodyIndex count;
        double spacing;
    };
    for (const auto& [pattern, dimensions, count, spacing] :
         {Case{LatticePattern::square, 2, 9, 4}, Case{LatticePattern::hex, 2, 18, std::sqrt(8.0)},
          Case{LatticePattern::cubic, 3, 27, 4},
          Case{LatticePattern::fcc, 3, 108, std::sqrt(8.0)}}) {
        const Scene scene = build_scene(
            in_box({LatticeSpec{pattern, {3}, 1.5}, {.mass = 2}}, dimensions, 12, true));
        REQUIRE(scene.body_count() == count);
        CHECK_THAT(narrowest_gap(scene), WithinAbs(spacing - 1, 1e-12));

        Vec3 total;
        double kinetic = 0;
        for (const Vec3 velocity : scene.bodies.velocities) {
            total += velocity;
            kinetic += length_squared(velocity);
        }
        CHECK(length(total) < 1e-13);
        CHECK_THAT(kinetic, WithinRel(dimensions * count * 1.5 / 2, 1e-14));
    }
}

TEST_CASE("a lattice between walls draws its outer sites in") {
    const Scene scene = build_scene(in_box({LatticeSpec{LatticePattern::fcc, {4}}}, 3, 7, false));
    CHECK_THAT(narrowest_gap(scene), WithinAbs(0, 1e-12));
}

TEST_CASE("a random layout reaches dense packings with nothing overlapping") {
    const bool periodic = GENERATE(false, true);
    const auto [dimensions, packing] =
        GENERATE(std::pair{2, 0.3}, std::pair{2, 0.75}, std::pair{3, 0.52});
    constexpr double count = 300;
    const double side =
        dimensions == 2 ? std::sqrt(count * pi / 4 / packing) : std::cbrt(count * pi / 6 / packing);
    const Scene scene = build_scene(
        in_box({RandomSpec{.count = count, .max_speed = 2}}, dimensions, side, periodic));
    CHECK(narrowest_gap(scene) >= -1e-14);
    CHECK(std::all_of(scene.bodies.velocities.begin(), scene.bodies.velocities.end(),
                      [](Vec3 velocity) { return length(velocity) > 0 && length(velocity) <= 2; }));
}

TEST_CASE("a random layout of cubes does not jam in columns") {
    const LayoutSpec cubes{RandomSpec{.count = 90}, {.shape = shapes::Box{{1, 1, 1}}}};
    const std::vector<Vec3> places = build_scene(in_box(cubes, 3, 6, false)).bodies.positions;
    double nearest = infinity;
    for (std::size_t a = 0; a < places.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            nearest = std::min(nearest, largest_magnitude(places[a] - places[b]));
        }
    }
    CHECK(nearest >= 1);
}

TEST_CASE("a random layout keeps clear of the bodies before and after it") {
    Scenario scenario = in_box({RandomSpec{.count = 120, .radius = {{0.1, 0.6}}}}, 2, 14, false);
    scenario.bodies = {{.position = {3, 3}, .radius = 2.5}};
    scenario.layouts.push_back({RackSpec{.apex = {7, 9}, .gap = 0.01}});
    const Scene scene = build_scene(scenario);
    CHECK(narrowest_gap(scene) >= 0);
    CHECK(scene.bodies.positions[0] == Vec3{3, 3, 0});
    CHECK(place_of(scene, "121") == Vec3{7, 9, 0});

    Scene reused = racked({});
    build_scene(scenario, reused);
    CHECK(reused.bodies.positions == scene.bodies.positions);
    CHECK_FALSE(reused.table);
    ++scenario.simulation.seed;
    CHECK(build_scene(scenario).bodies.positions != scene.bodies.positions);
}

TEST_CASE("separate parts bodies in inverse proportion to their masses") {
    Scenario scenario;
    scenario.simulation.overlaps = OverlapPolicy::separate;
    scenario.bodies = {{.position = {0, 0}, .mass = 3}, {.position = {0.6, 0}}};
    SECTION("balls") {}
    SECTION("boxes") { scenario.defaults.shape = shapes::Box{{1, 1, 0}}; }
    const Scene scene = build_scene(scenario);
    CHECK(length(scene.bodies.positions[0] - Vec3{-0.1, 0, 0}) < 1e-9);
    CHECK(length(scene.bodies.positions[1] - Vec3{0.9, 0, 0}) < 1e-9);
}

TEST_CASE("separate unpacks a heap that starts at one point by a wall") {
    Scenario scenario;
    scenario.simulation.overlaps = OverlapPolicy::separate;
    scenario.bounds = {{0, 0}, {12, 12}};
    scenario.bodies.assign(60, {.position = {0.2, 6}});
    CHECK(narrowest_gap(build_scene(scenario)) > -1e-9);
}

TEST_CASE("actions are put in the order in which they happen") {
    Scenario scenario = with_layout({RackSpec{}});
    scenario.table.emplace();
    scenario.actions = {{ScaleSpeedSpec{3}, 2},
                        {ScaleSpeedSpec{2}, 1},
                        {ScaleSpeedSpec{4}, until_rest},
                        {ScaleSpeedSpec{5}, until_rest},
                        {ScaleSpeedSpec{1}}};
    double expected = 0;
    for (const Action& action : build_scene(scenario).actions) {
        CHECK(std::get<actions::ScaleSpeed>(action.what).factor == ++expected);
    }
    CHECK(expected == 5);
}

TEST_CASE("no ball finds a way out between a facing and its pocket") {
    Scenario scenario;
    scenario.bodies = {{.position = {0.5, 0.5}}};
    TableSpec& table = scenario.table.emplace();
    SECTION("pool") {}
    SECTION("snooker") { table.preset = TablePreset::snooker; }
    SECTION("small, distant circles") {
        const PocketShapeSpec pocket{.depth = 0.11, .radius = 0.02};
        table.pockets = {true, pocket, pocket};
    }
    SECTION("sharp, flaring jaws") {
        const PocketShapeSpec pocket{.jaw_turn_deg = 110, .jaw_radius = 0};
        table.pockets = {true, pocket, pocket};
    }
    Scene scene = build_scene(scenario);
    CHECK_FALSE(leaks_near(scene, {}));
    CHECK_FALSE(leaks_near(scene, {scene.table->length / 2, 0, 0}));

    std::erase_if(scene.walls, [](const Wall& wall) { return wall.is_pocket(); });
    CHECK(leaks_near(scene, {}));
}

}  // namespace carom
