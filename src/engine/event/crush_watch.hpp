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

    /// For a group in which time stands still.
    static void check_stalled(const World& world, const BallCluster& group);

private:
    /// The last hits on one barrier.
    struct Rattle {
        std::uint32_t hits = 0;
        double flights = 0;  ///< the sum of the distances flown before them, in radii
        double mark = 0;     ///< the mean flight that its shrinking is measured from
    };

    void note_hit(const World& world, const BallCluster& group, std::size_t link);

    std::vector<Rattle> rattles_;  ///< for each barrier
    BallCluster crowd_;
};

}  // namespace carom::event
