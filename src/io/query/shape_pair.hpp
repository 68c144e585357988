#pragma once

#include <optional>

#include "carom/geometry/composite_query.hpp"
#include "carom/io/json/input.hpp"

namespace carom {

/// One question for `carom query`.
struct ShapePair {
    struct Side {
        Composite shape;
        Screw motion;  ///< its start is where the side is
    };

    Side a;
    Side b;
    std::optional<double> duration;  ///< asks for the time of impact
};

/// The pair's id as it was written, or null, even if the rest of the record is wrong.
[[nodiscard]] Json id_of_pair(const Json& record);

/// Throws InputError with every problem of the record.
[[nodiscard]] ShapePair read_shape_pair(const Json& record, Reading& reading);

}  // namespace carom
