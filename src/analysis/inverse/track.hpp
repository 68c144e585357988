#pragma once

#include <vector>

#include "carom/io/table/table_reader.hpp"
#include "carom/model/scene.hpp"

namespace carom::inversion {

/// Where one body was seen at one time.
struct Sighting {
    double time = 0;
    BodyIndex body = 0;
    Vec3 position;
    bool has_z = false;  ///< a camera above a table measures no height
};

/// A measured trajectory, in order of time.
using Track = std::vector<Sighting>;

/// Reads the columns `t`, `id`, `x`, `y` and, if it is there, `z`, with the rows in any order. A
/// row whose x or y is blank or NaN is a gap. `id` may be left out if only one body can move.
/// Throws InputError for a body that `scene` does not have, or a time before its start.
[[nodiscard]] Track read_track(TableReader& table, const Scene& scene);

}  // namespace carom::inversion
