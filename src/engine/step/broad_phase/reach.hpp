#pragma once

#include <optional>

#include "carom/engine/step/world/world.hpp"

namespace carom::step {

/// Where a body may get to in the rest of a step. Most pairs are dismissed by this alone, which
/// takes one cache line of each body.
struct alignas(64) Reach {
    Vec3 position;
    Vec3 move;  ///< in a straight line
    double turn_travel = 0;
    double slack = 0;  ///< how far its surface may stray from that line

    /// Along its path, from `now` to `end`.
    [[nodiscard]] static Reach on_path(const Body& body, double now, double end) {
        const Path& path = body.path;
        if (!body.is_under_way()) return {path.from.position, {}, body.turn_travel, 0};
        const double span = end - now;
        const double acceleration =
            length(path.steady_acceleration_at(now)) + path.unsteady_acceleration();
        return {path.position_at(now), span * path.velocity_at(now), body.turn_travel_at(now),
                span * (body.turn_speed + span / 2 * acceleration)};
    }

    /// In a heap, whose contacts may stop it or turn it aside. No interval of a heap moves a body
    /// much farther than its size.
    [[nodiscard]] static Reach in_heap(const Body& body, double now, double end, double gravity) {
        const Path& path = body.path;
        if (!body.is_awake()) return on_path(body, now, end);
        const Vec3 velocity = path.velocity_at(now);
        const double speed = length(velocity);
        const double turn_speed = body.properties->turn_radius * length(path.from.spin);
        const double span =
            std::min(end - now, body.properties->size / std::max(speed, turn_speed));
        return {path.position_at(now), span * velocity, body.turn_travel_at(now),
                span * (turn_speed + span / 2 * gravity + tuning::deflection * speed)};
    }
};

/// A lower bound on a pair's gap, where its two reaches begin.
[[nodiscard]] inline double least_gap(const Pair& pair, const Reach& a, const Reach& b) {
    return pair.least_gap(b.position - a.position, a.turn_travel + b.turn_travel);
}

/// The widest gap that a pair in a heap can close by `end`, if its own may be that narrow. `own` is
/// the reach of `body`, which is either of the two. Either may be stopped dead while the other
/// comes on.
[[nodiscard]] inline std::optional<double> margin_in_heap(const World& world, const Pair& pair,
                                                          BodyIndex body, const Reach& own,
                                                          const Reach& other, double now,
                                                          double end) {
    if (pair.is_pocket) return std::nullopt;
    const Reach& a = pair.a == body ? own : other;
    const Reach& b = pair.a == body ? other : own;
    const double margin =
        tuning::near_gap * pair.size + a.slack + b.slack + std::max(0.0, pair.narrowing(-a.move)) +
        std::max(0.0, pair.narrowing(b.move)) + (end - now) * world.tilt_speed(pair, now, end);
    if (!pair.lasting && least_gap(pair, a, b) > margin) return std::nullopt;
    return margin;
}

}  // namespace carom::step
