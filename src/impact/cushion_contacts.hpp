#pragma once

#include "carom/impact/contact_system.hpp"
#include "carom/model/table.hpp"

namespace carom {

/// Bounces one ball of a cluster off one or two cushions, books the impulses, and returns the
/// energy lost. A cushion that closes no faster than `closing_speed` is left alone.
///
/// The cushion models take one cushion at a time, so a ball that meets two takes the mean of both
/// orders. That keeps symmetry and, as energy is convex, gains none.
double resolve_cushions(const Table& table, ContactSystem& system, ContactGroup cushions,
                        double closing_speed);

}  // namespace carom
