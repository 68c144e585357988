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
        for (const BodyKind& kind : scene.kinds) {
            if (kind.material.named == nullptr) continue;
            for (const PairRule& rule : kind.material.named->rules)
                lossy = lossy || rule.values.restitution.value_or(1) < 1;
        }
        runs_.assign(lossy ? scene.body_count() : 0, 0);
    }

    [[nodiscard]] bool is_needed() const { return !runs_.empty(); }

    struct Verdict {
        std::uint8_t run;  ///< of short flights, to `record` if the impact takes place
        bool elastic;
    };

    /// If the ball is hit now at this speed. A short flight adds one to its run; a long one halves
    /// it.
    [[nodiscard]] Verdict judge(const World& world, BodyIndex ball, double speed) const {
        const double flight = speed * (world.now - world.balls[ball].clock);
        const int run = runs_[ball];
        if (flight > short_flight * world.balls.radius(ball))
            return {static_cast<std::uint8_t>(run / 2), false};
        return {static_cast<std::uint8_t>(std::min(run + 1, 255)), run >= long_run};
    }

    void record(BodyIndex ball, Verdict verdict) { runs_[ball] = verdict.run; }

    /// An impact that took the law many rounds is a collapse in itself, and counts as several.
    void record_rounds(BodyIndex ball, std::uint32_t rounds) {
        if (rounds > many_rounds)
            runs_[ball] = static_cast<std::uint8_t>(std::min(runs_[ball] + long_run / 4, 255));
    }

private:
    /// A perfect rack takes six.
    static constexpr std::uint32_t many_rounds = 16;

    /// In radii. A clump settles at gaps of about this size, and costs events in inverse
    /// proportion.
    static constexpr double short_flight = 1e-3;

    /// Three balls in a line need at most twenty impacts to get from there to touching.
    static constexpr int long_run = 64;

    std::vector<std::uint8_t> runs_;
};

}  // namespace carom::event
