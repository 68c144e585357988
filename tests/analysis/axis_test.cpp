#include "carom/analysis/sweep/axis.hpp"

#include <algorithm>
#include <numeric>

#include "carom/model/problem.hpp"
#include "support/catch.hpp"

namespace carom {
namespace {

std::vector<double> values_of_axis(const std::string& text) {
    const Axis axis("drag=" + text);
    std::vector<double> values(axis.is_draw() ? 10'000 : axis.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = axis.is_draw() ? axis.draw(Random(1, index)) : *axis[index].number();
    }
    return values;
}

}  // namespace

TEST_CASE("ranges include their ends and read as typed") {
    CHECK(values_of_axis("0:0.3:0.1") == std::vector{0.0, 0.1, 0.2, 0.3});
    CHECK(values_of_axis("log(1e-4,0.1,4)") == std::vector{1e-4, 1e-3, 1e-2, 0.1});
    CHECK(values_of_axis("log(8, 1/2, 5)") == std::vector{8.0, 4.0, 2.0, 1.0, 0.5});
    CHECK(values_of_axis("log(1e-300,1e300,3)") == std::vector{1e-300, 1.0, 1e300});
    CHECK(values_of_axis("log(1/3,3,3)") == std::vector{1.0 / 3, 1.0, 3.0});
}

TEST_CASE("a bounded normal draw has the mean of the truncated law, and no pile at a bound") {
    // In deviations from the mean, E z = (density(a) - density(b)) / P(a < z < b).
    const auto density = [](double z) { return std::exp(-z * z / 2) / std::sqrt(2 * pi); };
    const auto above = [](double z) { return std::erfc(z / std::sqrt(2.0)) / 2; };
    for (const auto& [a, b] : {std::pair(-1.0, 2.0), {0.0, infinity}, {-11.0, -10.0}}) {
        const double low = 5 + 2 * a;
        const double high = 5 + 2 * b;
        const std::vector<double> draws =
            values_of_axis("normal(5,2," + number_text(low) + ',' + number_text(high) + ')');
        CHECK(std::ranges::min(draws) > low);
        CHECK(std::ranges::max(draws) < high);

        const double mean = std::accumulate(draws.begin(), draws.end(), 0.0) / 10'000;
        const double expected = (density(a) - density(b)) / (above(-b) - above(-a));
        const double standard_error = (b < 0 ? 0.1 : 0.8) / 100;
        CHECK_THAT((mean - 5) / 2, WithinAbs(expected, 4 * standard_error));
    }
    CHECK(values_of_axis("normal(1,0,1,2)").front() == 1);
    CHECK(values_of_axis("normal(0,1,3,3)").front() == 3);
    CHECK(values_of_axis("normal(0,1,100,101)").front() < 100.1);
}

TEST_CASE("a range or a draw that cannot be is refused") {
    for (const char* text : {"log(0,1,3)", "log(1,2)", "log(1,2,1)", "log(1,2,2.5)", "log(1,inf,3)",
                             "normal(0,1,2)", "normal(0,1,2,1)", "normal(0,1,100.1,101)",
                             "normal(0,0,1,2)", "normal(0,1,nan,1)", "uniform(0,1,0,1)"}) {
        CHECK_THROWS_AS(values_of_axis(text), InputError);
    }
}

}  // namespace carom
