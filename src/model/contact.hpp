#pragma once

#include <algorithm>

#include "carom/math/constants.hpp"

namespace carom {

/// A position carries the rounding of a few operations, and a gap that of two positions.
inline constexpr double position_rounding = 16 * epsilon;

/// People type 0.866 for sqrt(3)/2: starting overlaps up to this share of the smaller radius count
/// as touching.
inline constexpr double typed_overlap = 0.01;

/// A source has room for a body that overlaps nothing by more than this share of the smaller
/// radius. It is enough that one which would just touch does not wait for rounding.
inline constexpr double entry_overlap = 1e-10;

/// The widest gap at which two bodies touch. `magnitude` is their largest coordinate.
constexpr double touching_gap(double contact_tolerance, double smaller_radius, double magnitude) {
    return std::max(contact_tolerance * smaller_radius, position_rounding * magnitude);
}

}  // namespace carom
