#include "carom/math/portable.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "carom/math/constants.hpp"

// Each function shrinks its argument by an exact identity and then sums the Taylor series, with
// enough terms that the first one left out is below 2^-56 of the result.
namespace carom::portable {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// log 2 as a 32-bit head, whose products with exponents are exact, and the remainder.
constexpr double log_two_head = 0x1.62e42feep-1;
constexpr double log_two_tail = 0x1.a39ef35793c76p-33;

/// 1/first!, 1/(first + stride)!, ...
template <std::size_t Count>
constexpr std::array<double, Count> inverse_factorials(std::size_t first, std::size_t stride) {
    std::array<double, Count> terms{};
    for (std::size_t i = 0; i < Count; ++i) {
        double factorial = 1;
        for (std::size_t n = 2; n <= first + i * stride; ++n) factorial *= static_cast<double>(n);
        terms[i] = 1 / factorial;
    }
    return terms;
}

/// 1/3, 1/5, 1/7, ...
template <std::size_t Count>
constexpr std::array<double, Count> inverse_odds() {
    std::array<double, Count> terms{};
    for (std::size_t i = 0; i < Count; ++i) terms[i] = 1 / static_cast<double>(2 * i + 3);
    return terms;
}

template <std::size_t Count>
double power_series(const std::array<double, Count>& terms, double x) {
    double sum = 0;
    for (std::size_t i = Count; i-- > 0;) sum = sum * x + terms[i];
    return sum;
}

/// For |x| <= pi/4.
SineCosine small_sin_cos(double x) {
    constexpr auto odd = inverse_factorials<8>(3, 2);
    constexpr auto even = inverse_factorials<9>(2, 2);
    const double s = -x * x;
    return {x + x * s * power_series(odd, s), 1 + s * power_series(even, s)};
}

/// Turns by a whole number of right angles. Subtracting from zero avoids a negative zero.
SineCosine add_right_angles(SineCosine angle, double count) {
    switch (static_cast<std::int64_t>(count) & 3) {
        case 0: return angle;
        case 1: return {angle.cosine, 0 - angle.sine};
        case 2: return {0 - angle.sine, 0 - angle.cosine};
        default: return {0 - angle.cosine, angle.sine};
    }
}

/// exp(x) - 1 for |x| <= log(2)/2.
double small_expm1(double x) {
    constexpr auto terms = inverse_factorials<13>(2, 1);
    return x + x * x * power_series(terms, x);
}

/// log(1 + x) = 2 atanh(s) with s = x / (2 + x), for 1 + x between sqrt(1/2) and sqrt(2).
/// The leading term 2 s is written x - s x, so that most of it is exact.
double small_log1p(double x) {
    constexpr auto terms = inverse_odds<11>();
    const double s = x / (2 + x);
    return x - s * (x - 2 * s * s * power_series(terms, s * s));
}

/// For 0 <= x <= 1. Above tan(pi/8) it uses atan x = pi/4 + atan((x - 1) / (x + 1)).
double small_atan(double x) {
    constexpr auto terms = inverse_odds<21>();
    const bool far = x > std::numbers::sqrt2 - 1;
    const double t = far ? (x - 1) / (x + 1) : x;
    const double angle = t - t * t * t * power_series(terms, -t * t);
    return far ? pi / 4 + angle : angle;
}

}  // namespace

SineCosine sin_cos(double radians) {
    if (!std::isfinite(radians)) return {not_a_number, not_a_number};

    // pi/2 in three parts (Cody and Waite). The first two have 33 bits, so their products with
    // up to 2^20 right angles are exact.
    constexpr double head = 0x1.921fb544p+0;
    constexpr double middle = 0x1.0b4611a6p-34;
    constexpr double tail = 0x1.3198a2e037073p-69;
    if (std::abs(radians) > 0x1p20) radians = std::fmod(radians, 2 * pi);
    const double count = std::round(radians * (2 / pi));
    const double rest = ((radians - count * head) - count * middle) - count * tail;
    return add_right_angles(small_sin_cos(rest), count);
}

SineCosine sin_cos_degrees(double degrees) {
    if (!std::isfinite(degrees)) return {not_a_number, not_a_number};

    const double within_turn = std::fmod(degrees, 360);
    const double count = std::round(within_turn / 90);
    const double rest = within_turn - 90 * count;  // exact
    SineCosine angle = small_sin_cos(rest * (pi / 180));
    if (std::abs(rest) == 30) angle = {std::copysign(0.5, rest), std::sqrt(0.75)};
    if (std::abs(rest) == 45) angle = {std::copysign(std::sqrt(0.5), rest), std::sqrt(0.5)};
    return add_right_angles(angle, count);
}

double atan2(double y, double x) {
    const double rise = std::abs(y);
    const double run = std::abs(x);
    double angle = 0;
    if (rise != 0) angle = rise <= run ? small_atan(rise / run) : pi / 2 - small_atan(run / rise);
    return std::copysign(x < 0 ? pi - angle : angle, y);
}

double asin(double sine) { return atan2(sine, std::sqrt((1 - sine) * (1 + sine))); }

double acos(double cosine) { return atan2(std::sqrt((1 - cosine) * (1 + cosine)), cosine); }

double exp(double x) {
    constexpr double beyond_doubles = 750;  // exp overflows or vanishes past this
    if (std::isnan(x)) return x;
    if (std::abs(x) > beyond_doubles) return x > 0 ? infinity : 0;
    const double twos = std::round(x * std::numbers::log2e);
    const double rest = (x - twos * log_two_head) - twos * log_two_tail;
    return std::ldexp(1 + small_expm1(rest), static_cast<int>(twos));
}

double expm1(double x) {
    return std::abs(x) <= std::numbers::ln2 / 2 ? small_expm1(x) : exp(x) - 1;
}

double log(double x) {
    if (!(x > 0)) return x == 0 ? -infinity : not_a_number;
    if (x == infinity) return x;
    int twos = 0;
    double fraction = std::frexp(x, &twos);
    if (fraction < std::numbers::sqrt2 / 2) {
        fraction *= 2;
        --twos;
    }
    return twos * log_two_head + (small_log1p(fraction - 1) + twos * log_two_tail);
}

double log1p(double x) {
    const bool near_zero = x > std::numbers::sqrt2 / 2 - 1 && x < std::numbers::sqrt2 - 1;
    return near_zero ? small_log1p(x) : log(1 + x);
}

double cbrt(double x) {
    if (x == 0 || !std::isfinite(x)) return x;
    const double guess = std::copysign(exp(log(std::abs(x)) / 3), x);
    return guess - (guess - x / (guess * guess)) / 3;  // one Newton step restores the last digits
}

}  // namespace carom::portable
