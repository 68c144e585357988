#include "carom/io/scenario/load.hpp"

#include "support/catch.hpp"
#include "support/problems.hpp"
#include "support/scenes.hpp"

namespace carom {

TEST_CASE("keys, keywords and values are read as people write them") {
    const Scene scene =
        scene_in(R"({"Simulation": {"time-step": "1/4", "solver": "STEP", "seed": "7"},
        "bodies": [{"id": 1, "position": {"distance": 2, "angleDeg": 90}, "static": "yes", "mass": null}]})");
    CHECK(scene.settings.timestep == 0.25);
    CHECK(scene.settings.solver == SolverKind::step);
    CHECK(scene.bodies.ids[0] == "1");
    CHECK(scene.bodies.positions[0] == Vec3{0, 2});
    CHECK(scene.kind_of(0).is_static);
}

TEST_CASE("faults of reading and of building are reported together, in the order of the file") {
    const std::string text =
        "{\"bodies\": [{\"position\": [0, 0], \"mass\": 0},\n{\"position\": [9, 0], \"raduis\": "
        "1}]}";
    CHECK(refusal_of([&] { scene_in(text); }) ==
          "s:1:42: bodies[0].mass: must be positive, not 0\n"
          "s:2:22: bodies[1].raduis: unknown key; did you mean \"radius\"?");
}

TEST_CASE("an override replaces a bad value, and is blamed for its own") {
    const std::string text = R"({"bodies": [{"id": "a.b", "position": [0, 0], "radius": "big"}]})";
    CHECK(scene_in(text, {parse_override(R"(bodies["a.b"].radius=1/4)")}).kind_of(0).radius ==
          0.25);
    CHECK(refusal_of([&] {
              scene_in(text, {parse_override("bodies[0].radius=-1")});
          }).starts_with("--set: bodies[0].radius: must be positive"));
}

TEST_CASE("a concave outline that is given as a hull gets a warning") {
    const Scene scene = scene_in(R"({"bodies": [{"position": [0, 0], "shape":
        {"type": "hull", "points": [[0, 0], [2, 0], [2, 2], [1, 0.5], [0, 2]]}}]})");
    CHECK(scene.warnings ==
          std::vector<std::string>{"bodies[0].shape.points: the outline is concave, and is "
                                   "replaced by its convex hull, which has 1.6 times its area; "
                                   "in 2D the type \"polygon\" keeps its shape"});
}

}  // namespace carom
