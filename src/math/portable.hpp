#pragma once

/// Elementary functions that give the same bits on every machine.
///
/// The C library picks its sin, exp and log by processor, and they differ in the last place. These
/// use only operations that IEEE 754 defines exactly, and are good to a few units in the last
/// place. Whatever reaches an output must come from here; std::sqrt, floor, fmod and ldexp are
/// exact and need no twin.
namespace carom::portable {

struct SineCosine {
    double sine;
    double cosine;
};

/// Beyond a million radians the result is that of an angle within one rounding of `radians`.
[[nodiscard]] SineCosine sin_cos(double radians);

/// Exact at multiples of 90 degrees; angles mirrored in an axis or a diagonal give mirrored bits.
[[nodiscard]] SineCosine sin_cos_degrees(double degrees);

[[nodiscard]] inline double sin(double radians) { return sin_cos(radians).sine; }
[[nodiscard]] inline double cos(double radians) { return sin_cos(radians).cosine; }

[[nodiscard]] double atan2(double y, double x);
[[nodiscard]] double asin(double sine);
[[nodiscard]] double acos(double cosine);

[[nodiscard]] double exp(double x);
[[nodiscard]] double expm1(double x);  ///< exp(x) - 1, accurate near 0
[[nodiscard]] double log(double x);
[[nodiscard]] double log1p(double x);  ///< log(1 + x), accurate near 0
[[nodiscard]] double cbrt(double x);

/// For base > 0. The error grows with the logarithm of the result.
[[nodiscard]] inline double pow(double base, double power) { return exp(power * log(base)); }

}  // namespace carom::portable
