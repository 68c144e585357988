#pragma once

#include <span>
#include <vector>

#include "carom/engine/event/ball_cluster.hpp"

namespace carom::event {

/// Deals with contacts that a force keeps closed: a ball on a floor, topspin against a rail. No
/// impact law can, as impacts would follow each other ever faster, or at once and without impulse.
///
/// Where gravity holds balls on flat walls or at rest, the contact persists: they take the
/// acceleration that it leaves them. Any other pressed contact is given a small speed of
/// separation, and so becomes a train of hops, each a few millionths of a radius high.
class PersistentContacts {
public:
    /// To be called after the law. It may change the cluster's velocities; it works out the phase
    /// that each member enters, and returns the energy that it added. In a cluster that is
    /// `collapsing` under a force, every contact hops, for the force is passed on through them all.
    double settle(const World& world, BallCluster& group, ImpactResolver& resolver,
                  const ImpactRules& rules, bool collapsing);

    [[nodiscard]] std::span<const Phase> phases() const { return phases_; }

    /// The last resort, which stops every member dead.
    void halt(BallCluster& group);

private:
    void find_free_phases(const World& world, const BallCluster& group);
    bool ask_for_hops(const World& world, BallCluster& group, bool collapsing) const;
    bool make_persistent(const World& world, BallCluster& group, ImpactResolver& resolver);
    void find_loads(const World& world, const BallCluster& group, ImpactResolver& resolver);
    [[nodiscard]] bool can_persist(const World& world, const BallCluster& group,
                                   std::size_t load) const;

    std::vector<Phase> phases_;

    /// The slow contacts, with accelerations in place of velocities and forces in place of
    /// impulses.
    Cluster loads_;
    std::vector<std::size_t> load_sources_;  ///< each one's place in the group
    Cluster held_;
};

}  // namespace carom::event
