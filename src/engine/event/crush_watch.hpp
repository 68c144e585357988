#pragma once

#include <vector>

#include "carom/engine/event/ball_cluster.hpp"

namespace carom::event {

/// Rigid balls have no answer to walls that leave them no room. This ends such a run with a
/// RunError that names them.
class CrushWatch {
public:
    void reset(const World& world);

    /// After the law has acted on a group that touches a moving wall.
    void watch(const World& world, const BallCluster& group);

    /// For a group whose balls touch and cannot be parted.
    void check_jam(const World& world, const BallCluster& group);

private:
    /// The last hits on one barrier.
    struct Rattle {
        std::uint32_t hits = 0;
        double flights = 0;  ///< the sum of the distances flown before them, in radii
        double mark = 0;     ///< the mean flight that its shrinking is measured from
    };

    void note_hit(const World& world, const BallCluster& group, std::size_t link);
    void check(const World& world, const BallCluster& group, double give);
    [[nodiscard]] bool has_no_way_out(double give);

    std::vector<Rattle> rattles_;  ///< for each barrier
    BallCluster crowd_;

    /// A group as one body that cannot turn, among the things that it cannot push. Displacements
    /// take the place of velocities.
    Cluster vice_;
    std::vector<const BallCluster::Link*> jaws_;  ///< one for each of its contacts
    ImpactResolver resolver_;
};

}  // namespace carom::event
