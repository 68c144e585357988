#pragma once

#include <optional>

#include "carom/engine/step/narrow_phase/pair_motion.hpp"
#include "carom/engine/step/narrow_phase/time_of_impact.hpp"

namespace carom::step {

/// Conservative advancement of two shapes that move with the bodies of a pair. They are its
/// colliders, or if those are concave, a piece of each.
class Advancement {
public:
    struct Probe {
        double time;
        double gap;
        double closing;  ///< the speed at which the nearest points approach
        Vec3 normal;
        bool is_blind = false;  ///< another place may be reached sooner than these, and be passed
    };

    /// `noise` is the closing speed that counts as none.
    Advancement(const PairMotion& motion, const Proxy& a, const Proxy& b, double noise)
        : motion_(motion),
          a_(a),
          b_(b),
          arrival_(motion.world.gap_within(motion.pair, tuning::arrival_gap)),
          noise_(noise) {}

    /// A gap that cannot close to `limit` by the end of the motion may be only a lower bound.
    [[nodiscard]] Probe probe(double time, Vec3 guess, double limit = 0) const;

    /// When, from a probe on, they next touch while closing.
    [[nodiscard]] std::optional<Touchdown> advance(Probe at) const;

private:
    [[nodiscard]] double bold_span(const Probe& at, double room) const;
    [[nodiscard]] double length_of_graze(const Probe& at, double wait) const;
    [[nodiscard]] Touchdown refine(Probe before, Probe after, double level) const;

    const PairMotion& motion_;
    const Proxy& a_;
    const Proxy& b_;
    double arrival_;  ///< the gap that counts as touching
    double noise_;
};

}  // namespace carom::step
