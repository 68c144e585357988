#include "carom/io/text/spelling.hpp"

#include <cmath>
#include <vector>

#include "carom/math/constants.hpp"
#include "support/catch.hpp"

namespace carom {
namespace {

bool suggests(std::string_view typed, std::string_view known) {
    return suggestion(typed, {&known, 1}) == "did you mean " + in_quotes(known) + '?';
}

}  // namespace

TEST_CASE("words match whatever their case and joints") {
    const std::vector<std::string_view> words{"max_iterations", "center"};
    CHECK(find_word("Max Iterations", words) == 0U);
    CHECK(find_word("CENTRE", words) == 1U);
    CHECK_FALSE(find_word("max_iteration", words));
}

TEST_CASE("a slip or an abbreviation gets a suggestion") {
    CHECK(suggests("raduis", "radius"));
    CHECK(suggests("rum", "run"));
    CHECK(suggests("restitushon", "restitution"));
    CHECK(suggests("vel", "velocity"));
}

TEST_CASE("a word that means something else gets none") {
    CHECK_FALSE(suggests("gravity_scale", "scale"));
    CHECK_FALSE(suggests("gravity_scale", "gravity"));
    CHECK_FALSE(suggests("center_of_mass", "mass"));
    CHECK_FALSE(suggests("angular_velocity", "velocity"));
    CHECK_FALSE(suggests("friction", "rolling_friction"));
    CHECK_FALSE(suggests("sliding_friction", "rolling_friction"));
    CHECK_FALSE(suggests("angle_rad", "angle_deg"));
    CHECK_FALSE(suggests("min_speed", "max_speed"));
    CHECK_FALSE(suggests("vz", "vx"));
}

TEST_CASE("an abbreviation of two words gets the list") {
    const std::vector<std::string_view> words{"restitution", "rest_speed"};
    CHECK(suggestion("rest", words) == "the choices are restitution, rest_speed");
}

TEST_CASE("typed numbers are the nearest doubles") {
    CHECK(typed_number(" +.1 ") == 0.1);
    CHECK(typed_number("1 / 60") == 1.0 / 60);
    CHECK(typed_number("9007199254740993") == 0x1p53);  // a tie goes to the even neighbour
    CHECK(typed_number("9007199254740993.0000000000000001") == 0x1p53 + 2);
    CHECK(typed_number("4.9e-324") == 0x1p-1074);
    CHECK(typed_number("1e-999") == 0.0);
    CHECK(typed_number("-1e999") == -infinity);
    CHECK(std::isnan(typed_number("NaN").value_or(0)));
    for (const char* text : {"", "+-1", "0x10", "1,5", "1e", "1/0", "1 2"}) {
        CHECK_FALSE(typed_number(text));
    }
}

TEST_CASE("a long quotation is cut between characters") {
    CHECK(in_quotes(std::string(59, 'a') + "é") == '"' + std::string(59, 'a') + "...\"");
    CHECK(in_quotes("a\nb") == R"("a\nb")");
}

}  // namespace carom
