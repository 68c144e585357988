#include "carom/model/collider.hpp"

#include "carom/model/build.hpp"
#include "support/catch.hpp"

namespace carom {
namespace {

std::vector<Collider> colliders_of_walls(std::vector<WallSpec> walls) {
    Scenario scenario;
    scenario.bodies = {{.position = {50, 50}}};
    scenario.walls = std::move(walls);
    std::vector<Collider> colliders;
    add_wall_colliders(build_scene(scenario), colliders);
    return colliders;
}

std::string refusal_of(const Scenario& scenario) {
    try {
        (void)build_scene(scenario);
    } catch (const InputError& error) {
        return error.what();
    }
    return {};
}

TEST_CASE("a polyline is cut into segments that know their neighbours") {
    const bool closed = GENERATE(false, true);
    const std::vector<Collider> colliders = colliders_of_walls(
        {{.type = PlaneSpec{{0, -1}, {0, 1}}},
         {.type = PolylineSpec{{{0, 0}, {1, 0}, {1, 2}}, closed}, .restitution = 0.5}});

    REQUIRE(colliders.size() == (closed ? 4 : 3));
    CHECK(std::holds_alternative<colliders::Plane>(colliders[0].shape));
    const auto& first = std::get<colliders::Segment>(colliders[1].shape);
    const auto& second = std::get<colliders::Segment>(colliders[2].shape);
    CHECK(first.to == second.from);
    CHECK(first.after == Vec3{1, 2, 0});
    CHECK(second.before == Vec3{0, 0, 0});
    CHECK(first.before.has_value() == closed);
    CHECK(second.after.has_value() == closed);

    CHECK(colliders.back().owner == ColliderOwner{ColliderOwner::Type::wall, 1});
    CHECK(colliders.back().drive == nullptr);
    CHECK(pair_material({0.25}, colliders.back().material).restitution == 0.5);
    CHECK(pair_material({0.25}, colliders.front().material).restitution == 0.25);
}

TEST_CASE("a body's colliders take its material") {
    Scenario scenario;
    scenario.bodies = {{.position = {0, 0}, .radius = 2, .restitution = 0.5},
                       {.position = {9, 0}, .shape = shapes::Box{{2, 4, 0}}, .is_static = true}};
    const Scene scene = build_scene(scenario);
    std::vector<Collider> colliders;
    for (const std::uint32_t kind : scene.bodies.kinds) add_body_colliders(scene, kind, colliders);

    REQUIRE(colliders.size() == 2);
    CHECK(std::get<colliders::Ball>(colliders[0].shape).radius == 2);
    CHECK(std::get<Material>(colliders[0].material).restitution == 0.5);
    CHECK(std::get<ConvexPart>(colliders[1].shape).convex.support({1, 1, 0}) == Vec3{1, 2, 0});
    CHECK(colliders[1].owner == ColliderOwner{ColliderOwner::Type::body_kind, 1});
}

TEST_CASE("a point of a driven collider moves with its velocity and its spin") {
    const Drive drive{{1, 0, 0}, {0, 0, 2}, {5, 5, 0}};
    CHECK(drive.velocity_of({8, 5, 0}, 0) == Vec3{1, 6, 0});
}

TEST_CASE("two bodies take the higher frictions, and a wall imposes its own") {
    const Material body{0.5, {0.3}, 0.02, 0.01};
    CHECK(pair_material(body, Material{0.9, {0.1}, 0.01, 0.04}) ==
          Material{0.5, {0.3}, 0.02, 0.04});
    CHECK(pair_material(body, WallMaterial{.restitution = 1, .rolling_friction = 0}) ==
          Material{1, {0.3}, 0, 0.01});
}

TEST_CASE("rolling and spinning friction need the step solver") {
    Scenario scenario;
    scenario.bodies = {{.position = {1, 0.5}, .rolling_friction = 0.0}};
    scenario.walls = {{.id = "floor", .type = PlaneSpec{{0, 0}, {0, 1}}}};
    CHECK(choose_solver(scenario) == SolverKind::event);

    scenario.walls[0].spinning_friction = 0.01;
    CHECK(choose_solver(scenario) == SolverKind::step);
    scenario.simulation.solver = SolverKind::event;
    CHECK(refusal_of(scenario).find("spinning_friction, which the wall \"floor\" has") !=
          std::string::npos);

    scenario.walls.clear();
    scenario.bodies[0].rolling_friction = 0.01;
    CHECK(refusal_of(scenario).find("rolling_friction, which \"b0\" has") != std::string::npos);

    scenario.table.emplace();
    CHECK(refusal_of(scenario).starts_with(
        "bodies[0].rolling_friction: is not supported on a table"));
}

}  // namespace
}  // namespace carom
