#pragma once

#include <vector>

#include "carom/engine/step/world.hpp"

namespace carom::step {

/// Tells which bodies have lain still long enough to sleep.
///
/// It goes by how far a body has strayed, not by its speed, so that a trembling one may sleep and
/// a creeping one may not. Lengths are shares of its size, and times multiples of sqrt(size / g),
/// so the rule is the same in any units.
class Stillness {
public:
    struct Rule {
        double stray;
        double wait;
    };

    /// Islands are solved almost exactly, so the slowest roll is taken to be real.
    static constexpr Rule strict{1e-4, 2};
    static constexpr Rule lenient{5e-3, 3};

    void reset(BodyIndex count) { spots_.assign(count, {}); }

    /// Starts a body's wait anew.
    void disturb(BodyIndex index) { spots_[index].since = infinity; }

    /// Looks at a settled body. Different bodies may be looked at from different threads.
    [[nodiscard]] bool is_still(const World& world, BodyIndex index, double time, const Rule& rule);

private:
    struct Spot {
        Vec3 position;
        Quaternion orientation;
        double since = infinity;
    };

    std::vector<Spot> spots_;
};

/// Whether a body has stopped dead, or is so slow under drag that the scene's `rest_speed` stops
/// it.
[[nodiscard]] bool has_stopped(const World& world, const Body& body);

}  // namespace carom::step
