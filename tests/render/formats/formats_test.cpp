#include "carom/render/formats/palette.hpp"
#include "carom/render/formats/svg.hpp"
#include "support/catch.hpp"

namespace carom::render {

TEST_CASE("an SVG has its marks to a hundredth, and users' text as text") {
    const Drawing drawing{
        .size = {100, 50},
        .title = "<b>&",
        .window = {{0, 0}, {100, 50}},
        .groups = {{"body", "a\"b", {Disc{{1.234, 2}, 3, {.fill = rgb(0xff8000).faded(0.5)}}}},
                   {"empty", "", {}}}};
    const std::string svg = svg_text(drawing, 2);
    for (const char* part :
         {R"(width="200" height="100" viewBox="0 0 100 50")", "<title>&lt;b&gt;&amp;</title>",
          R"(<g class="body"><title>a&quot;b</title>)",
          R"(<circle cx="1.23" cy="2" r="3" fill="#ff8000" fill-opacity="0.5"/>)"}) {
        CAPTURE(svg, part);
        CHECK(svg.find(part) != std::string::npos);
    }
    CHECK(svg.find("empty") == std::string::npos);
}

TEST_CASE("a palette keeps the background and a small ball before a shade of the background") {
    Bitmap bitmap{100, 1, std::vector<std::uint32_t>(100, 0xff006000)};
    std::fill_n(bitmap.pixels.begin(), 20, 0xff006200);
    bitmap.pixels.back() = 0xffff0000;
    Palette palette({&bitmap, 1}, 2);
    CHECK(palette.channels() == std::vector<std::uint8_t>{0, 0x60, 0, 0xff, 0, 0});

    std::vector<std::uint8_t> expected(100, 0);
    expected.back() = 1;
    CHECK(palette.indices(bitmap) == expected);
}

}  // namespace carom::render
