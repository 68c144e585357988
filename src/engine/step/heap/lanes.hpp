#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#include "carom/math/processor.hpp"

/// Inlined into its caller, so that it is compiled for the caller's instruction set.
#define CAROM_INLINE [[gnu::always_inline]] inline

namespace carom::step {

template <int Width>
struct VectorOf {
    using Type [[gnu::vector_size(Width * sizeof(double))]] = double;
};

/// `Width` numbers that are worked on together. Every operation is exact IEEE arithmetic lane by
/// lane, so the results are the same whatever instructions the compiler has to hand.
template <int Width>
struct alignas(Width * sizeof(double)) Lanes {
    using Vector = typename VectorOf<Width>::Type;
    static constexpr std::make_integer_sequence<int, Width> each{};

    Vector values{};

    CAROM_INLINE static Lanes all(double value) { return {value - Vector{}}; }

    CAROM_INLINE static Lanes read(const double* numbers) {
        Lanes lanes;
        std::memcpy(&lanes.values, numbers, sizeof(Lanes));
        return lanes;
    }

    CAROM_INLINE void write(double* numbers) const { std::memcpy(numbers, &values, sizeof(Lanes)); }

    CAROM_INLINE double operator[](int lane) const { return values[lane]; }
    CAROM_INLINE void set(int lane, double value) { values[lane] = value; }
    CAROM_INLINE void operator+=(const Lanes& other) { values += other.values; }
    CAROM_INLINE void operator-=(const Lanes& other) { values -= other.values; }
    CAROM_INLINE Lanes operator+(const Lanes& other) const { return {values + other.values}; }
    CAROM_INLINE Lanes operator-(const Lanes& other) const { return {values - other.values}; }
    CAROM_INLINE Lanes operator*(const Lanes& other) const { return {values * other.values}; }
    CAROM_INLINE Lanes operator/(const Lanes& other) const { return {values / other.values}; }
    CAROM_INLINE Lanes operator-() const { return {-values}; }

    CAROM_INLINE friend Lanes larger(const Lanes& a, const Lanes& b) {
        return {a.values > b.values ? a.values : b.values};
    }

    CAROM_INLINE friend Lanes smaller(const Lanes& a, const Lanes& b) {
        return {a.values < b.values ? a.values : b.values};
    }

    CAROM_INLINE friend Lanes root_of(const Lanes& a) {
        Lanes root;
#pragma GCC unroll 1
        for (int lane = 0; lane < Width; ++lane) root.values[lane] = std::sqrt(a.values[lane]);
        return root;
    }
};

/// The given lanes of `a` followed by `b`.
template <int... Lane, int Width>
CAROM_INLINE Lanes<sizeof...(Lane)> picked(const Lanes<Width>& a, const Lanes<Width>& b) {
#if __has_builtin(__builtin_shufflevector)
    return {__builtin_shufflevector(a.values, b.values, Lane...)};
#else
    return {typename Lanes<sizeof...(Lane)>::Vector{(Lane < Width ? a : b)[Lane % Width]...}};
#endif
}

/// A run of lanes of `a` followed by `b`, from lane `First`.
template <int First, int Width, int... Lane>
CAROM_INLINE Lanes<sizeof...(Lane)> run_of(const Lanes<Width>& a, const Lanes<Width>& b,
                                           std::integer_sequence<int, Lane...> /*lanes*/) {
    return picked<(First + Lane)...>(a, b);
}

template <int Width>
CAROM_INLINE bool any_is_positive(const Lanes<Width>& lanes) {
    if constexpr (Width == 2) {
        return lanes[0] > 0 || lanes[1] > 0;
    } else {
        constexpr int half = Width / 2;
        return any_is_positive(larger(run_of<0>(lanes, lanes, Lanes<half>::each),
                                      run_of<half>(lanes, lanes, Lanes<half>::each)));
    }
}

/// The even lanes of `a` and `b` in turn, or the odd ones.
template <int Odd, int Width, int... Lane>
CAROM_INLINE Lanes<Width> woven(const Lanes<Width>& a, const Lanes<Width>& b,
                                std::integer_sequence<int, Lane...> /*lanes*/) {
    return picked<(Lane / 2 * 2 + Odd + Lane % 2 * Width)...>(a, b);
}

template <int Width>
using Slots = std::array<std::uint32_t, Width>;

/// Reads two numbers from every other slot. A slot is `Stride` numbers long.
template <int Stride, int Width>
CAROM_INLINE Lanes<Width> load_twos(const double* numbers, const std::uint32_t* slots) {
    if constexpr (Width == 2) {
        return Lanes<2>::read(numbers + std::size_t{*slots} * Stride);
    } else {
        return run_of<0>(load_twos<Stride, Width / 2>(numbers, slots),
                         load_twos<Stride, Width / 2>(numbers, slots + Width / 2),
                         Lanes<Width>::each);
    }
}

/// The reverse of `load_twos`.
template <int Stride, int Width>
CAROM_INLINE void store_twos(double* numbers, const std::uint32_t* slots,
                             const Lanes<Width>& twos) {
    if constexpr (Width == 2) {
        twos.write(numbers + std::size_t{*slots} * Stride);
    } else {
        constexpr int half = Width / 2;
        store_twos<Stride>(numbers, slots, run_of<0>(twos, twos, Lanes<half>::each));
        store_twos<Stride>(numbers, slots + half, run_of<half>(twos, twos, Lanes<half>::each));
    }
}

/// Reads the first two numbers of each slot.
template <int Stride, int Width>
CAROM_INLINE void gather_two(const double* numbers, const std::uint32_t* slots, Lanes<Width>& first,
                             Lanes<Width>& second) {
    const Lanes<Width> even = load_twos<Stride, Width>(numbers, slots);
    const Lanes<Width> odd = load_twos<Stride, Width>(numbers, slots + 1);
    first = woven<0>(even, odd, Lanes<Width>::each);
    second = woven<1>(even, odd, Lanes<Width>::each);
}

/// The reverse of `gather_two`.
template <int Stride, int Width>
CAROM_INLINE void scatter_two(double* numbers, const std::uint32_t* slots,
                              const Lanes<Width>& first, const Lanes<Width>& second) {
    store_twos<Stride>(numbers, slots, woven<0>(first, second, Lanes<Width>::each));
    store_twos<Stride>(numbers, slots + 1, woven<1>(first, second, Lanes<Width>::each));
}

}  // namespace carom::step
