#pragma once

#include "carom/math/vector.hpp"

namespace carom {

/// A Vec3 in three lanes of a register of four, for code that does little but add and scale them.
///
/// Each operation is Vec3's, term for term, so the bits do not depend on the instructions to hand.
/// Whatever takes or returns one by value must be inlined: it is then compiled for its caller's
/// instruction set, and processors differ in how they would pass it.
struct alignas(32) PackedVec3 {
    using Lanes [[gnu::vector_size(32)]] = double;
    Lanes lanes{};

    [[gnu::always_inline]] void clear() { lanes = Lanes{}; }
    [[gnu::always_inline]] void operator+=(const PackedVec3& v) { lanes += v.lanes; }
    [[gnu::always_inline]] void operator-=(const PackedVec3& v) { lanes -= v.lanes; }
};

[[gnu::always_inline]] inline PackedVec3 packed(const Vec3& v) {
#if __has_builtin(__builtin_shufflevector)
    // From a list of four, g++ 12 would put it together in memory, and stall on reading it.
    using Pair [[gnu::vector_size(16)]] = double;
    return {__builtin_shufflevector(Pair{v.x, v.y}, Pair{v.z, 0}, 0, 1, 2, 3)};
#else
    return {PackedVec3::Lanes{v.x, v.y, v.z, 0}};
#endif
}

[[gnu::always_inline]] inline Vec3 unpacked(const PackedVec3& v) {
    return {v.lanes[0], v.lanes[1], v.lanes[2]};
}

[[gnu::always_inline]] inline PackedVec3 operator+(const PackedVec3& a, const PackedVec3& b) {
    return {a.lanes + b.lanes};
}

[[gnu::always_inline]] inline PackedVec3 operator-(const PackedVec3& a, const PackedVec3& b) {
    return {a.lanes - b.lanes};
}

[[gnu::always_inline]] inline PackedVec3 operator*(double s, const PackedVec3& v) {
    return {s * v.lanes};
}

[[gnu::always_inline]] inline PackedVec3 product_by_axis(const PackedVec3& a, const PackedVec3& b) {
    return {a.lanes * b.lanes};
}

[[gnu::always_inline]] inline double dot(const PackedVec3& a, const PackedVec3& b) {
    const PackedVec3::Lanes terms = a.lanes * b.lanes;
    return terms[0] + terms[1] + terms[2];
}

[[gnu::always_inline]] inline double length_squared(const PackedVec3& v) { return dot(v, v); }

/// (y, z, x)
[[gnu::always_inline]] inline PackedVec3 cycled(const PackedVec3& v) {
#if __has_builtin(__builtin_shufflevector)
    return {__builtin_shufflevector(v.lanes, v.lanes, 1, 2, 0, 3)};
#else
    return {PackedVec3::Lanes{v.lanes[1], v.lanes[2], v.lanes[0], 0}};
#endif
}

[[gnu::always_inline]] inline PackedVec3 cross(const PackedVec3& a, const PackedVec3& b) {
    return cycled(product_by_axis(a, cycled(b)) - product_by_axis(cycled(a), b));
}

[[gnu::always_inline]] inline PackedVec3 tangential(const PackedVec3& v, const PackedVec3& normal) {
    return v - dot(v, normal) * normal;
}

}  // namespace carom
