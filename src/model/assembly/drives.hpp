#pragma once

#include <memory>

#include "carom/model/assembly/body_keys.hpp"
#include "carom/model/assembly/draft.hpp"

// The keys `motion` and `surface_velocity`.
namespace carom::assembly {

/// Checks the `motion` of the wall or body at `path`.
bool check_motion(Checker& check, const MotionSpec& motion, const KeyPath& path);

/// Null if the wall neither moves nor slides, or its keys are unsound.
[[nodiscard]] std::shared_ptr<const Drive> drive_of_wall(Draft& draft, const WallSpec& wall,
                                                         const WallShape& shape,
                                                         const KeyPath& path);

/// The same for a body, whose keys are each sound on their own.
[[nodiscard]] std::shared_ptr<const Drive> drive_of_body(Draft& draft, const BodyKeys& keys,
                                                         const KeyPath& path);

/// Whether these ask for more than a plane or a sink that shifts, which is all that the event
/// solver takes.
[[nodiscard]] bool is_driven_past_pistons(const Drive& drive, bool is_flat);
[[nodiscard]] bool is_driven_past_pistons(const WallSpec& wall);

[[nodiscard]] bool is_driven(const WallSpec& wall);
[[nodiscard]] bool is_driven(const BodyKeys& keys);

}  // namespace carom::assembly
