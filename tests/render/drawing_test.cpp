#include "carom/render/drawing.hpp"

#include "carom/render/digits.hpp"
#include "carom/render/scenery/scenery.hpp"
#include "support/catch.hpp"

namespace carom::render {

TEST_CASE("an arc of parabolas strays from its circle by under 4e-5 of the radius") {
    Path path;
    path.add_arc({}, {1, 0}, {0, 1});
    REQUIRE(path.steps.size() == 25);
    for (std::size_t index = 1; index < path.steps.size(); ++index) {
        const Path::Step& step = path.steps[index];
        const Point middle = 0.25 * (path.steps[index - 1].to + 2 * step.control + step.to);
        CHECK_THAT(step.to.length(), WithinAbs(1, 1e-15));
        CHECK_THAT(middle.length(), WithinAbs(1, 4e-5));
    }
}

TEST_CASE("an arrow ends at its tip, and one of no length is not drawn") {
    Marks marks;
    add_arrow(marks, {1, 1}, {1, 1}, black, 1);
    CHECK(marks.empty());
    add_arrow(marks, {0, 0}, {30, 40}, black, 1);
    CHECK(std::get<Figure>(marks.at(1)).path.steps.front().to == Point{30, 40});
}

TEST_CASE("a scale bar is 1, 2 or 5 times a power of ten") {
    CHECK_THAT(round_length(4.9), WithinRel(2.0));
    CHECK_THAT(round_length(5), WithinRel(5.0));
    CHECK_THAT(round_length(0.0199), WithinRel(0.01));
}

TEST_CASE("numbers are written for people") {
    CHECK(count_text(999) == "999");
    CHECK(count_text(1'234'567) == "1,234,567");
    CHECK(significant(1.23456, 3) == "1.23");
    CHECK(with_decimals(-0.0, 1) == "0.0");
}

}  // namespace carom::render
