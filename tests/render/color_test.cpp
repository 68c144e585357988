#include "carom/render/color.hpp"

#include "support/catch.hpp"

namespace carom::render {

TEST_CASE("every way that CSS spells a colour gives the same one") {
    const char* text = GENERATE("RebeccaPurple", "rebecca purple", "#639", "#663399ff",
                                "rgb(102, 51, 153)", "rgb(40% 20% 60%)", "hsl(270deg 50% 40%)");
    const Color color = parse_color(text).value_or(Color{});
    CHECK(hex_text(color) == "#663399");
    CHECK(color.opacity == 1);
}

TEST_CASE("a colour may have an opacity") {
    CHECK(parse_color("rgb(0 0 0 / 25%)").value_or(black).opacity == 0.25);
    CHECK(parse_color("#0003").value_or(black).opacity == 0.2);
    CHECK_FALSE(parse_color("transparent").value_or(black).visible());
}

TEST_CASE("what is not a colour is not guessed at") {
    CHECK_FALSE(parse_color(GENERATE("", "re", "#12345", "#ggg", "rgb(1, 2)", "rgb(256, 0, 0)")));
}

TEST_CASE("a mix is linear and keeps the opacity of the first colour") {
    const Color grey = mix(black.faded(0.5), white, 0.2);
    CHECK(hex_text(grey) == "#333333");
    CHECK(grey.opacity == 0.5);
}

}  // namespace carom::render
