#pragma once

#include "carom/engine/step/world/proxy.hpp"
#include "carom/engine/step/world/state.hpp"
#include "carom/model/drive.hpp"

namespace carom::step {

/// The path of a wall or a static body that the scene drives. It is a function of time alone, so
/// nothing that happens in a run changes a bit of it. Times count from the start of the step.
class DrivenPath {
public:
    /// `start` is the pose of the body's centre at the scene's first instant.
    DrivenPath(const BodyProperties& body, const Proxy& first_proxy, const State& start);

    /// `elapsed` is the time from the scene's first instant to the start of the step.
    void begin_step(double elapsed) { elapsed_ = elapsed; }

    [[nodiscard]] State state_at(double time) const;
    [[nodiscard]] Vec3 acceleration_at(double time) const;

    [[nodiscard]] Vec3 belt_at(Vec3 normal, double time) const {
        return drive_->belt_at(normal, elapsed_ + time);
    }

    /// How far the part of it that is at `point` at `time` moves in `span`, which may be negative.
    [[nodiscard]] Vec3 move_of(Vec3 point, double time, double span) const {
        return drive_->place(drive_->origin_of(point, elapsed_ + time), elapsed_ + time + span) -
               point;
    }

    /// As Body::turn_travel.
    [[nodiscard]] double turn_travel_at(double time) const {
        return turn_speed * (elapsed_ + time);
    }

    /// A bound on how far any part of its shape gets in `span`, whenever that begins.
    [[nodiscard]] double travel_in(double span) const;

    /// Whether its shape goes anywhere. That of a belt, a drum or a turntable does not.
    [[nodiscard]] bool sweeps() const { return travel_in(1) > 0 || tilt_rate > 0; }

    [[nodiscard]] bool moves_like(const DrivenPath& other) const;

    double peak_acceleration = 0;  ///< of its centre
    double turn_speed = 0;         ///< as Body::turn_speed
    double pace = 0;               ///< radians in unit time, by which it turns or its phase runs

    /// How fast a plane's normal turns. A plane has no end, so unlike any other shape's its speed
    /// has no bound, and is found pair by pair.
    double tilt_rate = 0;

private:
    const Drive* drive_;
    State start_;
    double elapsed_ = 0;

    // Of the parts of the motion that move its shape.
    double drift_speed_ = 0;
    double amplitude_ = 0;
    double orbit_radius_ = 0;  ///< of its farthest point about the axis of spin
};

}  // namespace carom::step
