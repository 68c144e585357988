#include "carom/math/portable.hpp"

#include "carom/math/constants.hpp"
#include "carom/math/random.hpp"
#include "carom/math/rotation.hpp"
#include "support/catch.hpp"

namespace carom {

TEST_CASE("portable functions agree with the C library to a few units in the last place") {
    Random random(1);
    for (int trial = 0; trial < 2000; ++trial) {
        const double x = random.uniform(-1, 1) * std::pow(10.0, random.uniform(-8, 2.5));
        const double y = random.uniform(-1, 1);
        CAPTURE(x, y);
        REQUIRE_THAT(portable::sin(x), WithinULP(std::sin(x), 3));
        REQUIRE_THAT(portable::cos(x), WithinULP(std::cos(x), 3));
        REQUIRE_THAT(portable::atan2(y, x), WithinULP(std::atan2(y, x), 4));
        REQUIRE_THAT(portable::asin(y), WithinULP(std::asin(y), 4));
        REQUIRE_THAT(portable::acos(y), WithinULP(std::acos(y), 4));
        REQUIRE_THAT(portable::exp(x), WithinULP(std::exp(x), 2));
        REQUIRE_THAT(portable::expm1(x), WithinULP(std::expm1(x), 4));
        REQUIRE_THAT(portable::log(std::abs(x)), WithinULP(std::log(std::abs(x)), 2));
        REQUIRE_THAT(portable::log1p(y), WithinULP(std::log1p(y), 3));
        REQUIRE_THAT(portable::cbrt(x), WithinULP(std::cbrt(x), 4));
    }
}

TEST_CASE("directions in degrees are exact on the axes and mirror to the bit") {
    CHECK(direction_degrees(90) == unit_y);
    CHECK(direction_degrees(-180) == -unit_x);
    CHECK(direction_degrees(720) == unit_x);
    for (double angle : {0.125, 17.0, 30.0, 45.0, 60.0, 135.0}) {
        const Vec3 v = direction_degrees(angle);
        CHECK(direction_degrees(-angle) == Vec3{v.x, -v.y, 0});
        CHECK(direction_degrees(180 - angle) == Vec3{-v.x, v.y, 0});
        CHECK(direction_degrees(90 - angle) == Vec3{v.y, v.x, 0});
    }
}

TEST_CASE("a quaternion, its matrix and its angle describe one rotation") {
    const Quaternion turn = rotation_degrees({1, 1, 1}, 120);  // takes x to y, y to z, z to x
    CHECK(length(rotate(turn, {1, 2, 3}) - Vec3{3, 1, 2}) < 1e-14);
    CHECK(length(to_matrix(turn) * Vec3{1, 2, 3} - Vec3{3, 1, 2}) < 1e-14);
    CHECK(length(inverse(to_matrix(turn)) * Vec3{3, 1, 2} - Vec3{1, 2, 3}) < 1e-14);
    CHECK_THAT(angle_about_z(rotation_by({0, 0, 2}) * rotation_by({0, 0, 2})),
               WithinAbs(4 - 2 * pi, 1e-14));
}

TEST_CASE("normal draws have mean 0 and variance 1") {
    Random random(7);
    const int count = 40000;
    double sum = 0;
    double squares = 0;
    for (int draw = 0; draw < count; ++draw) {
        const double value = random.normal();
        sum += value;
        squares += value * value;
    }
    // Four standard errors.
    CHECK_THAT(sum / count, WithinAbs(0, 0.02));
    CHECK_THAT(squares / count, WithinAbs(1, 0.03));
}

}  // namespace carom
