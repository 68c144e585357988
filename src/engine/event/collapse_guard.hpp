#pragma once

#include <cstdint>
#include <vector>

#include "carom/engine/event/world.hpp"

namespace carom::event {

/// Keeps inelastic balls from colliding without end in a finite time.
///
/// It is the TC model of Luding and McNamara (1998) made free of scale and slow to act: an impact
/// is elastic once one of its balls has had a long run of impacts with next to no flight between
/// them. A few balls collapse into touching long before that, and the impact law then treats them
/// exactly; only a dense clump gets here.
class CollapseGuard {
public:
    void reset(const Scene& scene) {
        bool lossy = scene.table.has_value();
        for (const BodyKind& kind : scene.kinds) lossy = lossy || kind.material.restitution < 1;
        for (const Wall& wall : scene.walls) lossy = lossy || wall.restitution.value_or(1) < 1;
        runs_.assign(lossy ? scene.body_count() : 0, 0);
    }

    [[nodiscard]] bool is_needed() const { return !runs_.empty(); }

    /// The length of the ball's run if it is hit now at this speed.
    [[nodiscard]] std::uint8_t run_if_hit(const World& world, BodyIndex ball, double speed) const {
        const double flight = speed * (world.now - world.balls[ball].clock);
        if (flight > shortest_flight * world.balls.radius(ball)) return 0;
        return runs_[ball] < longest_run ? runs_[ball] + 1 : longest_run;
    }

    void record(BodyIndex ball, std::uint8_t run) { runs_[ball] = run; }

    static constexpr bool calls_for_elastic(std::uint8_t run) { return run >= longest_run; }

private:
    /// In radii. It is below the flight of a hop, so that a bouncing ball comes to rest first.
    static constexpr double shortest_flight = 1e-6;
    static constexpr std::uint8_t longest_run = 32;

    std::vector<std::uint8_t> runs_;
};

}  // namespace carom::event
