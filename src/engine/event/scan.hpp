#pragma once

#include <span>

#include "carom/engine/event/balls.hpp"

namespace carom::event {

/// One ball in free flight, to be tested against neighbours that are too. Gravity cancels between
/// them, so each sees the others move in straight lines.
struct Scan {
    const Ball* balls;
    const BallKind* kinds;
    std::span<const BodyIndex> neighbours;  ///< padded with the ball itself, as ListPool does
    Vec3 position;
    Vec3 velocity;
    Vec3 gravity;
    double now;
    double radius;
    double touching;  ///< Tolerances::touching
    double rounding;  ///< Tolerances::rounding
    Vec3 period;
    Vec3 inverse_period;  ///< 0 along an axis that does not repeat
};

struct ScanResult {
    double time = infinity;   ///< until it meets a neighbour that it does not touch now
    std::uint32_t place = 0;  ///< of that neighbour in the list; the first, if several tie

    /// The neighbours that touch it, or are too far away for the scan's short formula. They are
    /// left out, for the caller to look at with more care.
    std::uint32_t set_aside = 0;
};

using ScanFunction = ScanResult (*)(const Scan&);

/// What a scan is compiled for.
struct ScanVariant {
    bool periodic = false;
    bool equal_radii = false;
    bool falling = false;

    friend bool operator==(ScanVariant, ScanVariant) = default;
};

/// Calls `instance.operator()<variant>()`, with the variant as a constant.
template <std::size_t Bits = 0, class Instance>
[[nodiscard]] ScanFunction instantiate(ScanVariant variant, Instance instance) {
    constexpr ScanVariant tried{(Bits & 1) != 0, (Bits & 2) != 0, (Bits & 4) != 0};
    if constexpr (Bits < 7) {
        if (variant != tried) return instantiate<Bits + 1>(variant, instance);
    }
    return instance.template operator()<tried>();
}

/// D loses digits with the square of the range. Within 100 radius sums, the gap at the predicted
/// contact is still right to 1e-12 of them.
inline constexpr double farthest_squared = 1e4;

/// The innermost loop of a gas, in the widest vectors that the processor has.
///
/// With offset r, relative velocity v and radius sum R, let b = r.v, c = r.r - R^2 and
/// D = b^2 - (v.v) c. The balls meet if b < 0 and D > 0, after c / (sqrt(D) - b).
[[nodiscard]] ScanFunction choose_scan(ScanVariant variant);

// One, four and eight neighbours at a time; the last two on x86-64 only. All give the same bits.
[[nodiscard]] ScanFunction choose_scan_plain(ScanVariant variant);
[[nodiscard]] ScanFunction choose_scan_avx2(ScanVariant variant);
[[nodiscard]] ScanFunction choose_scan_avx512(ScanVariant variant);

}  // namespace carom::event
