#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "carom/math/vector.hpp"

namespace carom {

/// One side of a hull as Qhull found it. Neither list is in any particular order.
struct HullFacet {
    std::vector<std::uint32_t> points;
    std::vector<std::uint32_t> neighbours;  ///< other facets
};

/// The facets of the hull of points that span three dimensions. Only topology is taken from Qhull:
/// it is built with other floating-point rules, so its numbers must not reach a result.
[[nodiscard]] std::vector<HullFacet> hull_facets(std::span<const Vec3> points);

}  // namespace carom
