#pragma once

#include "carom/math/vector.hpp"
#include "carom/model/action.hpp"

namespace carom {

/// A ball as the player sees it.
struct CueTarget {
    Vec3 position;
    double radius = 0;
};

struct StruckMotion {
    Vec3 velocity;  ///< level
    Vec3 spin;
    double downward_speed = 0;  ///< into the slate, from a raised cue
};

/// The motion with which a cue sends off a ball of this mass; it replaces any that the ball had.
/// `aimed_at` is the ball named by `strike.aim_at`, and is read only if there is one.
[[nodiscard]] StruckMotion strike_ball(const actions::Strike& strike, double mass,
                                       const CueTarget& struck, const CueTarget& aimed_at = {});

}  // namespace carom
