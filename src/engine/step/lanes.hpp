#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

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

using Slots = std::array<std::uint32_t, Lanes::width>;
using TwoNumbers = double __attribute__((vector_size(16)));

/// Reads the numbers at `Place` and the next from four records that hold nothing but numbers.
template <int Place, class Record>
CAROM_INLINE void gather_two(const Record* records, const Slots& slots, Lanes& first,
                             Lanes& second) {
    TwoNumbers parts[Lanes::width];
#pragma GCC unroll 4
    for (int lane = 0; lane < Lanes::width; ++lane) {
        const char* record = reinterpret_cast<const char*>(records + slots[lane]);
        std::memcpy(&parts[lane], record + Place * sizeof(double), sizeof(TwoNumbers));
    }
    first.values = Lanes::Vector{parts[0][0], parts[1][0], parts[2][0], parts[3][0]};
    second.values = Lanes::Vector{parts[0][1], parts[1][1], parts[2][1], parts[3][1]};
}

/// The reverse of `gather_two`.
template <int Place, class Record>
CAROM_INLINE void scatter_two(Record* records, const Slots& slots, const Lanes& first,
                              const Lanes& second) {
#pragma GCC unroll 4
    for (int lane = 0; lane < Lanes::width; ++lane) {
        const TwoNumbers part{first[lane], second[lane]};
        std::memcpy(reinterpret_cast<char*>(records + slots[lane]) + Place * sizeof(double), &part,
                    sizeof(part));
    }
}

}  // namespace carom::step
