#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "carom/io/text/escape.hpp"
#include "carom/math/constants.hpp"
#include "carom/math/random.hpp"
#include "support/catch.hpp"

namespace carom {

TEST_CASE("numbers are spelt as std::to_chars spells them") {
    int wrong = 0;
    const auto compare = [&](double value) {
        std::array<char, longest_number_text> own;
        std::array<char, longest_number_text> standard;
        const std::string text(own.data(), spell_number(own.data(), value));
        char* const end = std::to_chars(standard.begin(), standard.end(), value).ptr;
        if (text != std::string(standard.data(), end) && wrong++ == 0) FAIL_CHECK(text);
    };
    Random random(3);
    for (const double power : {1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e17}) {
        for (const double value :
             {power, std::nextafter(power, 0), std::nextafter(power, infinity)})
            compare(-value);
        for (int trial = 1; trial < 2000; ++trial) {
            compare(power * random.normal());
            compare(power * trial / 8);
        }
    }
    CHECK(wrong == 0);
}

}  // namespace carom
