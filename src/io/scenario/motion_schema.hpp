#pragma once

#include "carom/io/scenario/object_schema.hpp"
#include "carom/io/scenario/value_schema.hpp"

namespace carom::schema {

[[nodiscard]] SchemaOf<MotionSpec> motion();

/// The keys that walls and static bodies share: `material`, `motion` and `surface_velocity`.
template <class Spec>
Keys<Spec> with_surface_keys(Keys<Spec> keys) {
    keys.insert(keys.end(),
                {key("material", &Spec::material, id(), "A name, for the list of pairs."),
                 key("motion", &Spec::motion, motion(),
                     "How a wall or a static body moves, from where it is at start_time."),
                 key("surface_velocity", &Spec::surface_velocity, vector(),
                     "Makes a wall or a static body a belt: its surface slides, and it stays.")});
    return keys;
}

}  // namespace carom::schema
