#include "carom/render/camera.hpp"

#include "carom/render/framing.hpp"
#include "support/catch.hpp"

namespace carom::render {

TEST_CASE("every named view is a rotation") {
    for (const std::string_view name : view_names()) {
        const View view = find_view(name, Scene{}).value_or(View{});
        CHECK_THAT(length(view.x), WithinAbs(1, 1e-15));
        CHECK_THAT(length(view.y), WithinAbs(1, 1e-15));
        CHECK_THAT(length(cross(view.x, view.y) - view.z), WithinAbs(0, 1e-15));
    }
}

TEST_CASE("the isometric view shortens all three axes alike") {
    const Camera camera{.view = find_view("iso", Scene{}).value_or(View{})};
    for (const Vec3 axis : {unit_x, unit_y, unit_z}) {
        CHECK_THAT(camera.along(axis).length(), WithinAbs(std::sqrt(2.0 / 3), 1e-15));
    }
}

TEST_CASE("a view by its angles stays within the poles") {
    CHECK(find_view("0, 90", Scene{}).value_or(View{}).z == unit_z);
    CHECK_FALSE(find_view("0,90.1", Scene{}));
    CHECK_FALSE(find_view("nan,0", Scene{}));
}

TEST_CASE("the focus shows in the middle of the window, and y runs down the page") {
    const Camera camera{.focus = {1, 1}, .scale = 10, .window = {{0, 0}, {200, 100}}};
    CHECK(camera.project(Vec3{1, 1, 5}) == Point{100, 50});
    CHECK(camera.project(Vec3{3, 2}) == Point{120, 40});
}

TEST_CASE("a region is framed as the view sees it") {
    const Box region{{0, 0, 0}, {4, 2, 6}};
    CHECK(frame_region(region, identity).extent.size() == Point{4, 2});
    CHECK(frame_region(region, find_view("yz", Scene{}).value_or(View{})).extent.size() ==
          Point{2, 6});
}

}  // namespace carom::render
