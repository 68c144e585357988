#include <string>

#include "carom/model/build.hpp"
#include "carom/model/inspector.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"
#include "support/scenes.hpp"

namespace carom {
namespace {

/// What is said of a scenario with these keys, and a ball at the origin if it has no other bodies.
std::string verdict_on(const std::string& keys, const std::vector<Override>& changes = {}) {
    const bool has_bodies = keys.find("\"bodies\"") != std::string::npos ||
                            keys.find("\"layouts\"") != std::string::npos;
    const std::string ball = has_bodies ? "" : R"("bodies": [{"position": [0, 0]}], )";
    return carom::refusal_of([&] { return scene_in("{" + ball + keys + "}", changes); });
}

#define CHECK_VERDICT(keys, words)                       \
    do {                                                 \
        const std::string verdict = verdict_on(keys);    \
        CAPTURE(keys, verdict);                          \
        CHECK(verdict.find(words) != std::string::npos); \
    } while (false)

std::string floor_with(const std::string& keys) {
    return R"("walls": [{"type": "plane", "point": [0, -2], "normal": [0, 1], )" + keys + "}]";
}

std::string source_with(const std::string& keys) {
    return R"("layouts": [{"type": "source", "rate": 1, )" + keys + "}]";
}

constexpr const char* sheet =
    R"({"type": "mesh", "points": [[-9, -9, 0], [9, -9, 0], [0, 9, 0]], "triangles": [[0, 1, 2]]})";

TEST_CASE("pistons, thermal walls, sources, sinks and arcs leave auto with the event solver") {
    const std::string keys = GENERATE(
        floor_with(R"("motion": {"velocity": [1, 1]})"),
        floor_with(R"("motion": {"oscillation": {"amplitude": [0, 1], "frequency": 2}})"),
        floor_with(R"("motion": {"spin": 0}, "surface_velocity": [0, 0])"),
        floor_with(R"("temperature": 1)"),
        std::string(R"("walls": [{"type": "sink", "point": [0, -2], "normal": [0, 1],
                                  "motion": {"velocity": [0, 1]}}])"),
        std::string(R"("walls": [{"type": "arc", "center": [0, 0], "radius": 2, "from_deg": 0,
                                  "to_deg": 90}])"),
        source_with(R"("count": 2, "position": [5, 5])"));
    CAPTURE(keys);
    CHECK(scene_in(R"({"bodies": [{"position": [0, 0]}], )" + keys + "}").settings.solver ==
          SolverKind::event);
}

TEST_CASE("what calls for the step solver is refused by name under the event solver") {
    const auto [keys, words] = GENERATE(table<std::string, std::string>({
        {floor_with(R"("motion": {"spin": 1})"), "motion.spin, which the wall \"wall0\" has"},
        {floor_with(R"("surface_velocity": [1, 0])"), "surface_velocity, which the wall"},
        {floor_with(R"("motion": {"velocity": [0, 1]})") + R"(, "drag": 1)", "drag together with"},
        {R"("walls": [{"type": "circle", "center": [0, 0], "radius": 2,
                       "motion": {"velocity": [1, 0]}}])",
         "motion, which the wall"},
        {R"("bodies": [{"position": [0, 0], "static": true, "motion": {"velocity": [1, 0]}}])",
         "motion, which \"b0\" has"},
        {R"("bodies": [{"position": [0, 0, 1]}], "walls": [)" + std::string(sheet) + "]",
         "a mesh, which the wall \"wall0\" is"},
        {R"("defaults": {"material": "a"},
            "pairs": [{"between": ["a", "a"], "rolling_friction": 0.1}])",
         "rolling_friction, which pairs[0] has"},
    }));
    CHECK_VERDICT(keys, "accepted");
    CHECK_VERDICT(keys + R"(, "simulation": {"solver": "event"})", words);
}

TEST_CASE("combinations that nothing supports are refused by name") {
    const std::string hot = floor_with(R"("temperature": 1)");
    const std::string stiff =
        R"(, "simulation": {"impact": "hertz"}, "defaults": {"young_modulus": 1e6})";
    CHECK_VERDICT(hot + R"(, "defaults": {"shape": {"type": "box", "size": [1, 1]}})",
                  "the thermal wall \"wall0\" takes only balls");
    CHECK_VERDICT(hot + stiff, "a thermal wall is not supported together with a young_modulus");
    CHECK_VERDICT(floor_with(R"("motion": {"velocity": [0, 1]})") + stiff, "motion is not");
    CHECK_VERDICT(floor_with(R"("motion": {"velocity": [0, 1]}, "restitution": 0.5)") +
                      R"(, "gravity": [0, -1], "simulation": {"duration": "rest"})",
                  "never ends");

    const std::string pool = R"(, "table": "pool-9ft", "bodies": [{"position": [1, 0.5]}])";
    CHECK_VERDICT(hot + pool, "is not supported on a table");
    CHECK_VERDICT(floor_with(R"("motion": {"velocity": [0, 1]})") + pool, "on a table");
}

TEST_CASE("a belt warns where nothing has friction") {
    const auto warnings = [](const std::string& friction) {
        return scene_in(R"({"bodies": [{"position": [0, 0], "friction": )" + friction + "}], " +
                        floor_with(R"("surface_velocity": [1, 0])") + "}")
            .warnings.size();
    };
    CHECK(warnings("0") == 1);
    CHECK(warnings("0.1") == 0);
}

TEST_CASE("a pair names two known materials, once") {
    const auto pairs = [](const std::string& list) {
        return floor_with(R"("material": "oak")") +
               R"(, "defaults": {"material": "steel"}, "pairs": [)" + list + "]";
    };
    CHECK_VERDICT(pairs(R"({"between": ["steel", "oak"]}, {"between": ["oak", "oak"]})"),
                  "accepted");
    CHECK_VERDICT(pairs(R"({"between": ["steel", "ash"]})"), "unknown material \"ash\"");
    CHECK_VERDICT(pairs(R"({"between": ["steel", "oak"]}, {"between": ["oak", "steel"]})"),
                  "listed twice: pairs[0]");
    CHECK_VERDICT(pairs(R"({"between": ["steel"]})"), "two materials, not 1");
    CHECK_VERDICT(pairs(R"({"between": ["steel", "oak"], "restitution": 2})"), "restitution");
}

TEST_CASE("sources and motions have limits") {
    const auto at_origin = [](const std::string& keys) {
        return source_with(R"("position": [0, 0], )" + keys);
    };
    CHECK_VERDICT(at_origin(R"("count": 50000001)"), "past the limit of 50000000");
    CHECK_VERDICT(at_origin(R"("count": 3, "spent": 3)"), "must be below the count");
    CHECK_VERDICT(at_origin(R"("count": 1000000000000000, "spent": 999999999999999)"), "accepted");
    CHECK_VERDICT(at_origin(R"("count": 1000000000000001, "spent": 1000000000000000)"), "limit");
    CHECK_VERDICT(at_origin(R"("count": 2, "first_number": 18446744073709551615)"), "limit");

    const auto shaken = [](const std::string& frequency) {
        return floor_with(R"("motion": {"oscillation": {"amplitude": [0, 1], "frequency": )" +
                          frequency + "}}");
    };
    CHECK_VERDICT(shaken("1e11"), "accepted");
    CHECK_VERDICT(shaken("1.1e11"), "cycles in the duration");
    CHECK_VERDICT(floor_with(R"("motion": {"spin": 1e20})"), "turns in the duration");
}

TEST_CASE("a source that can never have room is refused") {
    const auto over = [](const std::string& floor, const std::string& place) {
        return floor_with(floor) + ", " + source_with(R"("count": 2, )" + place);
    };
    const std::string still = R"("id": "floor")";
    CHECK_VERDICT(over(still, R"("position": [0, -1.5])"), "accepted");
    CHECK_VERDICT(over(still, R"("position": [0, -1.501])"), "never be room for \"1\"");
    CHECK_VERDICT(over(R"("motion": {"velocity": [0, -1]})", R"("position": [0, -3])"), "accepted");
    CHECK_VERDICT(over(still, R"("region": {"min": [0, -9], "max": [1, 0]})"), "accepted");
    CHECK_VERDICT(over(still, R"("region": {"min": [0, -9], "max": [1, -2]})"), "region: there");
    CHECK_VERDICT(R"("bounds": {"min": [0, 0], "max": [1.5, 9], "periodic": true}, )" +
                      source_with(R"("count": 2, "position": [0, 0])"),
                  "the periodic box is too small");
}

TEST_CASE("a set action is held against a wall where that will be") {
    const auto put = [](const std::string& height, const std::string& at) {
        return floor_with(R"("motion": {"velocity": [0, -1]})") +
               R"(, "actions": [{"type": "set", "body": "b0", "position": [0, )" + height +
               R"(], "at": )" + at + "}]";
    };
    CHECK_VERDICT(put("-4", "3"), "accepted");
    CHECK_VERDICT(put("-4", "2"), "into or beyond the wall");
}

TEST_CASE("materials that do not collide may start in one place") {
    const auto together = [](const std::string& collide) {
        return R"("defaults": {"material": "a"},
                  "bodies": [{"position": [0, -2]}, {"position": [0, -2]}],
                  "pairs": [{"between": ["a", "a"], "collide": )" +
               collide + "}], " + floor_with(R"("material": "a")");
    };
    CHECK_VERDICT(together("false"), "accepted");
    CHECK_VERDICT(together("true"), "overlaps");
}

TEST_CASE("random orientations are uniform, and a row leaves room for any") {
    constexpr int count = 3000;
    const Scene scene = scene_in(R"({"layouts": [{"type": "row", "count": 3000, "start": [0, 0, 0],
        "body": {"shape": {"type": "box", "size": [1, 2, 3]}, "orientation": "random"}}]})");
    // Each entry of a uniform rotation matrix is uniform in [-1, 1]: mean 0, mean square 1/3.
    for (const Vec3 axis : {unit_x, unit_y, unit_z}) {
        Vec3 sum;
        Vec3 squares;
        for (const Quaternion turn : scene.bodies.orientations) {
            const Vec3 image = rotate(turn, axis);
            sum += image;
            squares += product_by_axis(image, image) - Vec3{1, 1, 1} / 3;
        }
        CHECK(largest_magnitude(sum) / count < 0.042);  // four standard errors
        CHECK(largest_magnitude(squares) / count < 0.022);
    }
}

/// The depth of the deepest overlap at a time, with the bodies as they start.
double depth_in(const std::string& keys, double time = 0) {
    Inspector inspector(scene_in(R"({"simulation": {"overlaps": "keep"}, )" + keys + "}"));
    inspector.move_walls(time);
    return inspector.find_overlap({}).value_or(Inspector::Fault{}).depth;
}

bool is_about(double depth, double expected, double error = 1e-9) {
    UNSCOPED_INFO("the depth is " << depth);
    return std::abs(depth - expected) <= error;
}

/// It is open at the top, between x = -1 and 1, down to y = 0.
constexpr const char* cup = R"({"type": "polygon", "points": [[-2, -1], [2, -1], [2, 2], [1, 2],
                                                              [1, 0], [-1, 0], [-1, 2], [-2, 2]]})";

constexpr const char* corner = R"({"type": "mesh",
    "points": [[0, 0, 0], [9, 0, 0], [0, 9, 0], [0, 0, 9]],
    "triangles": [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]]})";

TEST_CASE("the inspector follows walls that move") {
    const std::string ball = R"("bodies": [{"position": [0, 0]}], )";
    CHECK(depth_in(ball + floor_with(R"("motion": {"velocity": [0, 1]})"), 1) == 0);
    CHECK(is_about(depth_in(ball + floor_with(R"("motion": {"velocity": [0, 1]})"), 1.75), 0.25));

    const std::string arc = R"("walls": [{"type": "arc", "center": [-2.25, 0], "radius": 2,
        "from_deg": 90, "to_deg": 270, "motion": {"spin": 1}}])";
    CHECK(depth_in(ball + arc) == 0);
    CHECK(is_about(depth_in(ball + arc, 3), 0.25));
    const std::string box = R"("defaults": {"shape": {"type": "box", "size": [1, 1]}}, )";
    CHECK(is_about(depth_in(box + ball + arc, 3), 0.25, 1e-3));
}

TEST_CASE("a circle repeats with a periodic box") {
    const std::string scene = R"("bounds": {"min": [0, 0], "max": [8, 8], "periodic": true},
        "walls": [{"type": "circle", "center": [4, 4], "radius": 2, "motion": {"velocity": [1, 0]}}],
        "bodies": [{"position": [1, 4]}])";
    CHECK(depth_in(scene, 3.75) == 0);
    CHECK(is_about(depth_in(scene, 3.25), 0.25));
}

TEST_CASE("a body escapes by passing a sink, and not by starting beyond it") {
    Inspector inspector(scene_in(R"({"bodies": [{"position": [0, -9]}, {"position": [5, 1]}],
        "walls": [{"type": "sink", "point": [0, 0], "normal": [0, 1]}]})"));
    CHECK(!inspector.find_escape());
    CHECK(!inspector.find_escape());
    inspector.move(1, {.position = {5, -1, 0}});
    CHECK(inspector.find_escape() == "\"b1\" has passed through the sink \"wall0\"");
}

TEST_CASE("the inspector measures concave bodies by their true surface") {
    const auto in_cup = [](const std::string& body) {
        return R"("bodies": [{"position": [0, 0], "shape": )" + std::string(cup) + "}" + body + "]";
    };
    CHECK(depth_in(in_cup(R"(, {"position": [0, 1]})")) == 0);
    CHECK(is_about(depth_in(in_cup(R"(, {"position": [0.6, 1]})")), 0.1));
    CHECK(is_about(
        depth_in(in_cup(R"(, {"position": [0, 0.3], "shape": {"type": "box", "size": [1, 1]}})")),
        0.2));
    CHECK(is_about(
        depth_in(in_cup("") + ", " + floor_with(R"("motion": {"velocity": [0, 1]})"), 1.5), 0.5));
    CHECK(depth_in(in_cup("") +
                   R"(, "walls": [{"type": "polyline", "points": [[0, 1], [0, 5]]}])") == 0);

    const std::string solid = R"({"position": [0, 0, 0], "shape": )" + std::string(corner) + "}";
    CHECK(depth_in(R"("bodies": [{"position": [5, 5, 5]}, )" + solid + "]") == 0);
    CHECK(is_about(depth_in(R"("bodies": [{"position": [1, 2, 2]}, )" + solid + "]"), 1.5));
    CHECK(is_about(depth_in(R"("bodies": [)" + solid + R"(],
        "walls": [{"type": "circle", "center": [0, 0, 0], "radius": 8}])"),
                   1));
}

TEST_CASE("a mesh wall is solid from both sides, and has no inside") {
    const auto beside = [](const std::string& wall, const std::string& body) {
        return R"("walls": [)" + wall + R"(], "bodies": [{)" + body + "}]";
    };
    CHECK(is_about(depth_in(beside(sheet, R"("position": [0, 0, 0.4])")), 0.1));
    CHECK(is_about(depth_in(beside(sheet, R"("position": [0, 0, -0.3],
                                             "shape": {"type": "box", "size": [1, 1, 1]})")),
                   0.2));
    CHECK(is_about(depth_in(beside(sheet, R"("position": [0, 0, -0.1], "scale": 0.1, "shape": )" +
                                              std::string(corner))),
                   0.1));
    CHECK(depth_in(beside(corner, R"("position": [1, 2, 2])")) == 0);
    CHECK_VERDICT(beside(sheet, R"("position": [0, 0, 0.4])"),
                  "overlaps the wall \"wall0\" by 0.1");
}

TEST_CASE("the centre of a concave body may pass into a closed wall, but the body may not") {
    const Scene scene =
        scene_in(R"({"bodies": [{"position": [0, -1], "shape": )" + std::string(cup) +
                 R"(}], "walls": [{"type": "arc", "center": [0, 0.2],
                                        "radius": 0.15, "from_deg": 0, "to_deg": 360}]})");
    Inspector inspector(scene);
    CHECK(!inspector.find_escape());
    inspector.move(0, {});  // its centre is at y = 0.25
    CHECK(!inspector.find_overlap({}));
    CHECK(!inspector.find_escape());
}

}  // namespace
}  // namespace carom
