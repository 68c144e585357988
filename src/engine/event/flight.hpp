#pragma once

#include <vector>

#include "carom/engine/event/ball_path.hpp"
#include "carom/impact/slate.hpp"
#include "carom/model/scene.hpp"

namespace carom::event {

/// Balls in the air over a `full` table. They fall freely with constant spin, so a flight is one
/// phase, which ends on the slate, in a pocket or off the table unless something is hit first.
class Flight {
public:
    void reset(const Scene& scene);

    /// Whether the scene lets balls leave the cloth.
    [[nodiscard]] bool is_possible() const { return scene_ != nullptr; }

    [[nodiscard]] Phase phase_of(double radius, Vec3 position, Vec3 velocity) const;

    [[nodiscard]] const Slate& slate() const { return slate_; }
    [[nodiscard]] WallIndex cloth() const { return cloth_; }
    [[nodiscard]] WallIndex off_table() const { return off_table_; }

private:
    /// Until a ball comes down to a height; to the top of its path, if that is lower.
    [[nodiscard]] double time_to_fall(const BallPath& path, double height) const;

    const Scene* scene_ = nullptr;
    double gravity_ = 0;
    Slate slate_;
    std::vector<WallIndex> pockets_;
    WallIndex cloth_ = 0;
    WallIndex off_table_ = 0;
};

/// Whether a ball over a `full` table is off the cloth, or about to be.
inline bool is_airborne(Vec3 position, Vec3 velocity, double radius) {
    return position.z > radius || velocity.z != 0;
}

}  // namespace carom::event
