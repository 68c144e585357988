#include "carom/render/bodies/body_style.hpp"
#include "carom/render/bodies/game_balls.hpp"
#include "carom/render/bodies/paint_order.hpp"
#include "carom/render/bodies/painter.hpp"
#include "carom/render/bodies/pocket_places.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace carom::render {

TEST_CASE("like bodies share a style, and a bad colour is warned of once") {
    const Scene scene = scene_in(R"({"bodies": [
        {"position": [0, 0], "color": "red", "label": "A"}, {"position": [2, 0], "color": "#f00"},
        {"position": [4, 0], "color": "rouge"}, {"position": [6, 0], "color": "rouge"}]})");
    const std::vector<BodyIndex> all{0, 1, 2, 3};
    const BodyStyles styles = make_body_styles(scene, all, {});
    CHECK(&styles.of(0) == &styles.of(1));
    CHECK(hex_text(styles.of(0).color) == "#ff0000");
    CHECK(styles.labels == std::vector<std::string>{"A", "b1", "b2", "b3"});
    CHECK(styles.warnings.size() == 1);
}

TEST_CASE("a striped ball has the colour of the ball eight below it") {
    const auto ball = [](std::string_view name) {
        return find_game_ball(name, Scene{}).value_or(GameBall{});
    };
    CHECK(ball("ball-11").number == 11);
    CHECK(hex_text(ball("11").color) == hex_text(ball("3").color));
    CHECK(hex_text(ball("11").color) != hex_text(ball("4").color));
    CHECK(ball("Cue Ball").dotted);
    CHECK_FALSE(find_game_ball("16", Scene{}));
}

TEST_CASE("a body reaches as far on the page as its shape does") {
    const Scene scene = scene_in(R"({"bodies": [
        {"position": [0, 0, 0], "shape": {"type": "box", "size": [2, 4, 6]}},
        {"position": [9, 0, 0], "shape": {"type": "ellipsoid", "radii": [1, 2, 3]}}]})");
    const Camera camera{.scale = 100, .window = {{0, 0}, {600, 600}}};
    const auto reach = [&](BodyIndex body) {
        const BodyStyle style = shape_style(scene.kind_of(body), 3);
        return BodyPainter(style, Pose{}, camera).reach({0.6, 0.8, 0});
    };
    CHECK_THAT(reach(0), WithinRel(100 * (0.6 * 1 + 0.8 * 2), 1e-12));
    CHECK_THAT(reach(1), WithinRel(100 * std::hypot(0.6 * 1, 0.8 * 2), 1e-12));
}

TEST_CASE("a die on the far end of a slab is painted over it, though its centre is deeper") {
    const Scene scene = scene_in(R"({"bodies": [
        {"position": [0, 8, 1], "shape": {"type": "box", "size": [1, 1, 1]}},
        {"position": [0, 0, 0], "shape": {"type": "box", "size": [20, 20, 1]}}]})");
    const auto order = [&](std::string_view view) {
        const Camera camera{find_view(view, scene).value_or(View{}), {}, 10, {{}, {300, 300}}};
        const auto relief_of = [&](std::uint32_t body) {
            const BodyStyle style = shape_style(scene.kind_of(body), 3);
            return BodyPainter(style, {scene.bodies.positions[body]}, camera).relief();
        };
        DepthBuffer buffer(camera.window, 1);
        return paint_order(2, relief_of, buffer).items;
    };
    CHECK(order("-90,30") == std::vector<std::uint32_t>{1, 0});
    CHECK(order("90,-30") == std::vector<std::uint32_t>{0, 1});
}

TEST_CASE("of two plates that pierce each other, one is patched where it shows") {
    const auto relief_of = [](std::uint32_t plate) {
        const double slope = plate == 0 ? 9 : -9;
        Relief relief;
        relief.add_polygon(std::array<Spot, 4>{
            {{{0, 0}, -slope}, {{20, 0}, slope}, {{20, 20}, slope}, {{0, 20}, -slope}}});
        return relief;
    };
    DepthBuffer buffer({{}, {20, 20}}, 1);
    const PaintOrder order = paint_order(2, relief_of, buffer);
    REQUIRE(order.patches.size() == 1);
    CHECK(order.patches[0].item == order.items[0]);
    Rectangle patched;
    for (const Path::Step& step : order.patches[0].region.steps) patched.include(step.to);
    CHECK(patched.center().x == (order.items[0] == 0 ? 15 : 5));
}

TEST_CASE("bodies that share a pocket lie inside it, and do not overlap") {
    const Scene scene = scene_in(R"({"walls": [{"type": "pocket", "center": [0, 0], "radius": 1}],
        "bodies": [{"position": [5, 0], "radius": 0.5}]})");
    for (std::size_t count = 1; count <= 60; ++count) {
        Recording recording{.bodies = std::vector<BodyIndex>(count), .frames = {Frame{}}};
        for (std::size_t slot = 0; slot < count; ++slot)
            recording.frames[0].bodies.push_back({slot, {.position = unit_x, .pocket = 0}});
        const PocketPlaces places = place_in_pockets(scene, recording, identity);
        REQUIRE(places.size() == count);
        double least_gap = infinity;
        for (const auto& [key, place] : places) {
            least_gap = std::min(least_gap, 1 - length(place.position) - 0.5 * place.size);
            for (const auto& [other_key, other] : places) {
                if (other_key == key) continue;
                least_gap =
                    std::min(least_gap, length(other.position - place.position) - place.size);
            }
        }
        CAPTURE(count);
        CHECK(least_gap > -1e-12);
    }
}

}  // namespace carom::render
