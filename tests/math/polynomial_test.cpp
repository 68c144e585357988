#include "carom/math/polynomial.hpp"

#include "carom/math/constants.hpp"
#include "carom/math/random.hpp"
#include "support/catch.hpp"

namespace carom {
namespace {

std::array<double, 5> quartic_with_roots(double leading, const std::array<double, 4>& roots) {
    std::array<double, 5> c{leading};
    for (const double root : roots) {
        for (std::size_t power = 4; power > 0; --power) c[power] = c[power - 1] - root * c[power];
        c[0] *= -root;
    }
    return c;
}

}  // namespace

TEST_CASE("a quadratic gap falls at its root, at once, or at its summit") {
    CHECK(first_fall(std::array{4.0, -2.0, 0.0}, infinity, 0) == 2);
    CHECK(first_fall(std::array{5.0, 0.0, -5.0}, infinity, 0) == 1);
    CHECK(first_fall(std::array{5.0, 0.0, -5.0}, 0.9, 0) == infinity);
    CHECK(first_fall(std::array{-1e-9, -1.0, 0.0}, infinity, 0) == 0);  // overlapping, closing
    CHECK(first_fall(std::array{-1e-9, 1.0, 0.0}, infinity, 0) ==
          infinity);                                                   // overlapping, parting
    CHECK(first_fall(std::array{-5.0, 2.0, -1.0}, infinity, 0) == 1);  // never gets clear
    CHECK(first_fall(std::array{1 - 1e-15, -2.0, 1.0}, infinity, 1e-14) == infinity);  // a graze
}

TEST_CASE("a quartic gap falls at the first root where it is falling") {
    Random random(3);
    for (int trial = 0; trial < 2000; ++trial) {
        std::array<double, 4> roots{random.uniform(-3, 1)};
        for (std::size_t i = 1; i < 4; ++i) roots[i] = roots[i - 1] + random.uniform(0.1, 2);
        // Start where the gap is open: outside the roots if it leads upwards, else between them.
        const bool upwards = trial % 2 == 0;
        std::size_t next = 0;
        while (next < 4 && roots[next] < 0) ++next;
        if ((next % 2 == 0) != upwards) continue;
        const double time = first_fall(quartic_with_roots(upwards ? 2 : -2, roots), infinity, 0);
        CAPTURE(trial);
        if (next == 4) {
            REQUIRE(time == infinity);
        } else {
            REQUIRE_THAT(time, WithinAbs(roots[next], 1e-10));
        }
    }
}

TEST_CASE("a quartic whose leading terms are only rounding acts as a quadratic") {
    // Two balls that slow down alike, as in a straight follow shot.
    CHECK_THAT(first_fall(std::array{24.0, -20.0, 4.0, 1e-16, 1e-33}, 10.0, 0),
               WithinAbs(2, 1e-14));
}

}  // namespace carom
