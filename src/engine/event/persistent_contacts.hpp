#pragma once

#include <span>
#include <vector>

#include "carom/engine/event/ball_cluster.hpp"

namespace carom::event {

/// A contact of a BallCluster that bears weight.
struct Support {
    std::size_t link = 0;
    double force = 0;  ///< along the normal

    /// On a shaken wall the force has this much more, times the sine of the wall's phase.
    double swing = 0;
    const Oscillation* rhythm = nullptr;
};

/// Deals with contacts that a force keeps closed: a ball on a floor, topspin against a rail. No
/// impact law can, as impacts would follow each other ever faster, or at once and without impulse.
///
/// Where gravity holds balls on flat walls or at rest, the contact persists: they take the
/// acceleration that it leaves them. So it does where a moving wall carries them, until the force
/// of some support has fallen to zero. Any other pressed contact is given a small speed of
/// separation, and so becomes a train of hops, each a few millionths of a radius high.
class PersistentContacts {
public:
    struct Outcome {
        double lost = 0;          ///< by dropping a last bounce, or by stopping balls
        double energy_added = 0;  ///< by hops
        double work = 0;          ///< of moving walls, in all these
        std::uint32_t hops = 0;
        bool halted = false;  ///< since they are wedged
    };

    /// To be called after the law. It may change the cluster's velocities, and works out the phase
    /// that each member enters. In a cluster that is `collapsing` under a force, every contact
    /// hops, for the force is passed on through them all.
    Outcome settle(const World& world, BallCluster& group, ImpactResolver& resolver,
                   const ImpactRules& rules, bool collapsing);

    /// The last resort, which stops every member dead, or on a moving wall if it touches one.
    Outcome halt(const World& world, BallCluster& group, ImpactResolver& resolver);

    // What the last of those calls left.
    [[nodiscard]] std::span<const Phase> phases() const { return phases_; }
    [[nodiscard]] std::span<const Support> supports() const { return supports_; }

    /// For each member that a moving wall carries, its sway.
    [[nodiscard]] std::span<const std::optional<Sway>> rides() const { return rides_; }

private:
    /// The moving wall that a cluster is at rest on, if it is at rest. Otherwise all is zero.
    struct Carrier {
        const Drive* drive = nullptr;
        Vec3 velocity;
        Sway sway;
    };

    void stop_all(const World& world, BallCluster& group, ImpactResolver& resolver);
    void choose_carrier(const World& world, const Drive* drive);
    void measure_weights(const World& world, const BallCluster& group);
    bool find_sways(const World& world, const BallCluster& group, ImpactResolver& resolver);
    [[nodiscard]] double time_to_lift_off(const World& world) const;
    void stop_on_carrier(ImpactBody& ball);
    void find_free_phases(const World& world, const BallCluster& group);
    bool ask_for_hops(const World& world, BallCluster& group, bool collapsing) const;
    bool make_persistent(const World& world, BallCluster& group, ImpactResolver& resolver);
    void find_supports(const World& world, const BallCluster& group, ImpactResolver& resolver);
    [[nodiscard]] bool can_persist(const BallCluster& group, const Support& support) const;
    [[nodiscard]] bool is_bent_by_wall(const World& world, const BallCluster& group) const;
    void begin_rides(const World& world, const BallCluster& group);
    void drop_last_bounce(BallCluster& group, ImpactResolver& resolver);

    Outcome outcome_;
    std::vector<Phase> phases_;
    std::vector<Support> supports_;
    std::vector<std::optional<Sway>> rides_;
    Carrier carrier_;

    /// For each contact, the acceleration that could press it now: gravity, as its wall feels it.
    std::vector<double> weights_;
    double negligible_ = 0;  ///< an acceleration

    /// The slow contacts, with accelerations in place of velocities and forces in place of
    /// impulses.
    Cluster loads_;
    Cluster held_;

    /// The supports, with amplitudes of sway in place of velocities.
    Cluster swings_;
};

}  // namespace carom::event
