#pragma once

#include <cmath>

#include "carom/math/processor.hpp"

/// Inlined into its caller, so that it is compiled for the caller's instruction set.
#define CAROM_INLINE [[gnu::always_inline]] inline

namespace carom::step {

/// Four numbers that are worked on together. Every operation is exact IEEE arithmetic lane by
/// lane, so the results are the same whatever instructions the compiler has to hand.
struct alignas(32) Lanes {
    static constexpr int width = 4;
    using Vector = double __attribute__((vector_size(32)));

    Vector values{};

    CAROM_INLINE static Lanes all(double value) { return {Vector{value, value, value, value}}; }
    CAROM_INLINE double operator[](int lane) const { return values[lane]; }
    CAROM_INLINE void set(int lane, double value) { values[lane] = value; }
    CAROM_INLINE void operator+=(const Lanes& other) { values += other.values; }
    CAROM_INLINE void operator-=(const Lanes& other) { values -= other.values; }
};

CAROM_INLINE Lanes operator+(const Lanes& a, const Lanes& b) { return {a.values + b.values}; }
CAROM_INLINE Lanes operator-(const Lanes& a, const Lanes& b) { return {a.values - b.values}; }
CAROM_INLINE Lanes operator-(const Lanes& a) { return {-a.values}; }
CAROM_INLINE Lanes operator*(const Lanes& a, const Lanes& b) { return {a.values * b.values}; }
CAROM_INLINE Lanes operator/(const Lanes& a, const Lanes& b) { return {a.values / b.values}; }

CAROM_INLINE Lanes larger(const Lanes& a, const Lanes& b) {
    return {a.values > b.values ? a.values : b.values};
}

CAROM_INLINE Lanes smaller(const Lanes& a, const Lanes& b) {
    return {a.values < b.values ? a.values : b.values};
}

CAROM_INLINE Lanes root_of(const Lanes& a) {
    return {Lanes::Vector{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]), std::sqrt(a[3])}};
}

}  // namespace carom::step
