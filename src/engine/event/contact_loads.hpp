#pragma once

#include <span>
#include <vector>

#include "carom/engine/event/persistent_contacts.hpp"
#include "carom/engine/observer.hpp"

namespace carom::event {

/// Records, for the observers that ask, the force at each persistent contact and the impulse that
/// each wall and static ball has taken. It has no effect on the motion. Times are the scenario's.
class ContactLoads {
public:
    /// Unless `wanted`, it records nothing.
    void reset(const Scene& scene, bool wanted);

    /// After an impact, and before the balls are launched. `supports` replace the members' own.
    void record(const World& world, const BallCluster& group, std::span<const Support> supports);

    [[nodiscard]] bool is_wanted() const { return wanted_; }

    void add_impulse(CollisionKind kind, std::uint32_t b, Vec3 impulse);
    void add_to_wall(WallIndex wall, Vec3 impulse);

    /// The ball's persistent contacts end.
    void release(BodyIndex ball, double time);
    void release_all(double time);

    [[nodiscard]] std::vector<ContactForce> forces(const World& world) const;
    [[nodiscard]] Vec3 impulse_on_wall(WallIndex wall, double time) const;
    [[nodiscard]] Vec3 impulse_on_static_ball(BodyIndex ball, double time) const;

private:
    struct Contact {
        ContactForce steady;  ///< its point is not kept up
        Sway swing;           ///< what a shaken wall adds to the force
    };

    /// What one wall or static ball bears.
    struct Load {
        Vec3 impulse;  ///< up to `since`
        double since = 0;
        Vec3 force;
        std::vector<Sway> swings;  ///< more force, one for each rhythm
        int contacts = 0;

        // These times count from the scene's start.
        [[nodiscard]] Vec3 impulse_at(double time) const;
        void change(const Contact& by, int sign, double time);
    };

    [[nodiscard]] double since_start(double time) const {
        return time - scene_->settings.start_time;
    }

    /// Null where b is a ball that can move.
    [[nodiscard]] Load* load_on(CollisionKind kind, std::uint32_t b);
    void add_impulse(const World& world, const BallCluster::Link& link, Vec3 impulse);
    void add_dropped_momentum(const World& world, const BallCluster& group);

    const Scene* scene_ = nullptr;
    std::vector<std::vector<Contact>> contacts_;  ///< by `a`
    std::vector<Load> on_walls_;
    std::vector<Load> on_balls_;
    bool wanted_ = false;
    Cluster dropped_;
    ImpactResolver resolver_;
};

}  // namespace carom::event
