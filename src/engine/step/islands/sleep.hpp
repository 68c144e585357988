#pragma once

#include <vector>

#include "carom/engine/step/world/world.hpp"

namespace carom::step {

/// Tells which bodies are still enough to sleep: slow, under balanced forces, and clear of all that
/// is driven.
///
/// It takes a body's mean velocity over each fall time, so that a trembling one may sleep and a
/// creeping one may not. Both that and its change from one fall time to the next must be small.
class Sleep {
public:
    void reset(BodyIndex count) { watches_.assign(count, {}); }

    /// Starts a body's wait anew.
    void disturb(BodyIndex index) { watches_[index] = {}; }

    /// Looks at a settled body. Different bodies may be looked at from different threads.
    [[nodiscard]] bool is_still(const World& world, BodyIndex index, double time,
                                const tuning::Stillness& rule);

private:
    struct Watch {
        double since = infinity;
        Vec3 position;
        Quaternion orientation;

        // Over the fall time before, in sizes and radians per fall time.
        Vec3 velocity{infinity};
        Vec3 spin;
        bool was_still = false;
    };

    std::vector<Watch> watches_;
};

/// Whether a body has stopped dead, or is so slow under drag that the scene's `rest_speed` stops
/// it.
[[nodiscard]] bool has_stopped(const World& world, const Body& body);

}  // namespace carom::step
