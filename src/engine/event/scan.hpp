#pragma once

#include <span>

#include "carom/engine/event/balls.hpp"

namespace carom::event {

/// One ball in straight flight, to be held against its neighbours.
struct Scan {
    const Ball* balls;
    const BallKind* kinds;
    std::span<const BodyIndex> neighbours;  ///< padded with the ball itself, as ListPool does
    Vec3 position;
    Vec3 velocity;
    double now;
    double radius;
    double touching;  ///< Margins::touching
    double rounding;  ///< Margins::rounding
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

/// The innermost loop of a gas: four neighbours at once and without branches if `wide`, else one at
/// a time. Both give the same bits.
[[nodiscard]] ScanFunction choose_scan(bool wide, bool periodic, bool equal_radii);

}  // namespace carom::event
