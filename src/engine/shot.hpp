#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "carom/model/body.hpp"

namespace carom {

/// What a referee sees of the last strike. A rail is a cushion or any other wall.
struct Shot {
    std::optional<BodyIndex> struck;   ///< absent until a strike has happened
    std::vector<BodyIndex> balls_hit;  ///< by the struck ball, each once, in order of first contact
    bool rail_after_contact = false;   ///< whether any ball met a rail after the first hit
    std::uint64_t cushions = 0;  ///< that the struck ball met until it hit a second ball, if it did
    std::vector<BodyIndex> pocketed;  ///< in the order in which they dropped
};

}  // namespace carom
