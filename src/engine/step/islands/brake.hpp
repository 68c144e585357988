#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/world/world.hpp"

namespace carom::step {

/// Watches a run that waits for rest, and ends motion that nothing in the scene would end: a ball
/// that spins in a hollow of a heap, or an egg that rocks. It is never silent; see
/// Tally::braked_bodies.
class Brake {
public:
    enum class Verdict : std::uint8_t { wait, brake, give_up };

    /// The wait begins anew.
    void reset() {
        steps_ = 0;
        is_on_ = false;
        tracks_.clear();
    }

    [[nodiscard]] bool is_on() const { return is_on_; }

    /// After each step of waiting, with the bodies settled. `lost` is the run's so far.
    Verdict watch(const World& world, std::span<const BodyIndex> awake, double time, double lost);

    /// Slows a settled body for one step, and returns the energy that this takes.
    [[nodiscard]] double slow(const World& world, Body& body) const;

private:
    /// Where a body has been.
    struct Track {
        Vec3 position;
        BoundingBox ground;  ///< since the wait began
        double old_extent = 0;
        double way = 0;  ///< since it was last judged
    };

    bool is_stalled(const World& world, std::span<const BodyIndex> awake, double time, double lost);

    bool is_on_ = false;
    std::uint64_t steps_ = 0;
    std::vector<Track> tracks_;
    double fall_time_ = 0;  ///< of the largest body
    double judged_at_ = 0;
    double lost_when_judged_ = 0;
    double motion_ = 0;  ///< the kinetic energy of heaps, summed over the steps since
    double old_motion_ = 0;
    double lost_when_doubled_ = 0;
};

}  // namespace carom::step
