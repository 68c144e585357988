#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "carom/math/hash.hpp"
#include "carom/math/vector.hpp"

namespace carom {

/// Seeded random numbers that are the same everywhere, which the standard distributions are not.
/// The generator is SplitMix64, which costs nothing to seed.
///
/// Draw each number in a statement of its own: compilers order the arguments of a call differently.
class Random {
public:
    /// Streams of one seed are independent, so one choice can change without shifting the others.
    explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
        : state_(mix_bits(mix_bits(seed + golden_gamma) + stream)) {}

    std::uint64_t bits() { return mix_bits(state_ += golden_gamma); }

    /// In [0, 1).
    double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }

    /// A whole number in [0, count), with a bias of count / 2^64.
    std::uint64_t below(std::uint64_t count) { return bits() % count; }

    /// Mean 0, standard deviation 1.
    double normal();

    /// Uniform within the unit disc or ball.
    Vec3 in_ball(int dimensions);

    /// Uniform on the unit circle or sphere.
    Vec3 direction(int dimensions) { return unit(in_ball(dimensions)); }

    /// Fisher and Yates' shuffle.
    template <class Item>
    void shuffle(std::span<Item> items) {
        for (std::size_t left = items.size(); left > 1; --left) {
            std::swap(items[left - 1], items[below(left)]);
        }
    }

private:
    std::uint64_t state_;
};

}  // namespace carom
