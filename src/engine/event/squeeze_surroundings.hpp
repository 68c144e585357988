#pragma once

#include "carom/engine/event/world.hpp"
#include "carom/impact/squeeze.hpp"

namespace carom::event {

/// The world as a squeeze sees it. An obstacle is a barrier's index, or `static_ball` plus a
/// ball's.
class WorldSurroundings final : public SqueezeSurroundings {
public:
    static constexpr std::uint64_t static_ball = std::uint64_t{1} << 32;

    explicit WorldSurroundings(const World& world) : world_(world) {}

    void reset() {
        const Scene& scene = *world_.scene;
        periodic_space = world_.periodic ? &scene.space : nullptr;
        gravity = scene.gravity;
        slate = scene.table ? &world_.balls.flight().slate() : nullptr;
        balls_fly = scene.balls_fly();
    }

    [[nodiscard]] Indentation indentation(std::uint64_t obstacle, Vec3 position,
                                          double radius) const override {
        if (obstacle < static_ball) {
            const Proximity nearest = world_.barriers[obstacle].nearest(position, radius);
            return {nearest.normal, -nearest.gap};
        }
        const auto ball = static_cast<BodyIndex>(obstacle);
        const Vec3 offset = world_.shortest(world_.balls[ball].position - position);
        return {unit(offset), radius + world_.balls.radius(ball) - length(offset)};
    }

    /// Fills in the `kind` and `b` of a row of the log, or of a force, from a spring's `other`.
    template <class Row>
    void name(std::uint64_t other, bool is_obstacle, Row& row) const {
        row.kind = CollisionKind::body;
        row.b = static_cast<BodyIndex>(other);
        if (other == Squeeze::slate) {
            row.kind = CollisionKind::cloth;
            row.b = world_.balls.flight().cloth();
        } else if (is_obstacle && other < static_ball) {
            row.b = world_.wall_of(world_.barriers[other]);
            row.kind = world_.scene->walls[row.b].is_cushion() ? CollisionKind::cushion
                                                               : CollisionKind::wall;
        }
    }

private:
    const World& world_;
};

}  // namespace carom::event
