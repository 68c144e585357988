#pragma once

#include <bit>
#include <cstdint>

#include "carom/math/vector.hpp"

namespace carom {

/// 2^64 divided by the golden ratio: odd, and with no pattern in its bits.
inline constexpr std::uint64_t golden_gamma = 0x9e3779b97f4a7c15;

/// A bijection in which every input bit affects every output bit: the finaliser of SplitMix64
/// (Steele, Lea and Flood 2014).
constexpr std::uint64_t mix_bits(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

/// An order-dependent hash of exact values. It detects change; it does not resist forgery.
class Digest {
public:
    constexpr void add(std::uint64_t bits) { state_ = mix_bits(state_ + golden_gamma + bits); }

    /// Adding zero turns -0 into +0: the two are the same state.
    constexpr void add(double value) { add(std::bit_cast<std::uint64_t>(value + 0.0)); }

    constexpr void add(Vec3 v) {
        add(v.x);
        add(v.y);
        add(v.z);
    }

    [[nodiscard]] constexpr std::uint64_t value() const { return state_; }

private:
    std::uint64_t state_ = 0;
};

}  // namespace carom
