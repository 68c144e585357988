#pragma once

#include <vector>

#include "carom/engine/event/ball_filter.hpp"
#include "carom/engine/event/calendar.hpp"
#include "carom/engine/event/world.hpp"
#include "carom/engine/observer.hpp"
#include "carom/impact/cluster.hpp"

namespace carom::event {

/// The balls that touch one another at the instant of an event, as a Cluster for the impact laws,
/// with the ball or barrier behind each of its entries. Velocities in it include the decay of drag.
class BallCluster {
public:
    struct Member {
        BodyIndex ball;
        BallPath path;  ///< before the impact, in the solver's terms
        Vec3 spin;
    };

    /// One for each of the cluster's contacts.
    struct Link {
        BodyIndex ball;
        std::uint32_t other;  ///< a ball, or a barrier
        const Barrier* barrier;
        Vec3 normal;
        double gap;
        Tolerances tolerances;
        bool is_cause;  ///< of the event

        /// Null unless it is with a wall that moves.
        [[nodiscard]] const Drive* drive() const {
            return barrier != nullptr ? barrier->drive : nullptr;
        }

        [[nodiscard]] Sway sway() const { return drive() != nullptr ? sway_of(*drive()) : Sway{}; }

        [[nodiscard]] std::optional<double> temperature(const World& world) const {
            if (barrier == nullptr) return std::nullopt;
            return world.scene->walls[world.wall_of(*barrier)].temperature;
        }

        // The `kind` and `b` of its row in a log.
        [[nodiscard]] CollisionKind kind(const World& world) const {
            if (barrier == nullptr) return CollisionKind::body;
            const Wall& wall = world.scene->walls[world.wall_of(*barrier)];
            return wall.is_cushion() ? CollisionKind::cushion : CollisionKind::wall;
        }
        [[nodiscard]] std::uint32_t partner(const World& world) const {
            return barrier == nullptr ? other : world.wall_of(*barrier);
        }
    };

    /// Finds everything linked to the ball and its event's target. The pair that caused the event
    /// counts as touching whatever rounding has made of its gap, and so does any gap up to
    /// `bridged`.
    void gather(const World& world, BodyIndex ball, const Event& cause, double bridged = 0);

    /// A contact's proximity, at the cluster's present velocities and these accelerations.
    [[nodiscard]] Proximity proximity(const World& world, std::size_t contact, Vec3 acceleration_a,
                                      Vec3 acceleration_b) const;

    Cluster cluster;
    std::vector<Member> members;  ///< one for each of the cluster's bodies
    std::vector<Link> links;
    bool has_moving_wall = false;

private:
    void admit(const World& world, BodyIndex ball);
    void link_balls(const World& world, const Member& member, std::uint32_t cause);
    void link_barriers(const World& world, const Member& member, std::uint32_t cause);
    [[nodiscard]] ImpactContact contact_for(const World& world, const Link& link) const;

    std::vector<std::uint32_t> places_;  ///< each ball's in `members`, or `immovable`
    BallFilter filter_;
    double bridged_ = 0;
};

}  // namespace carom::event
