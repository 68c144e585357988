#pragma once

#include <string>

#include "carom/engine/summary.hpp"
#include "carom/model/scene.hpp"

namespace carom {

/// Holds a run's energy error to a bound. Each term of the bound is a stated share of the energy
/// that the scene puts in play; no solver can widen it by reporting what it has added.
class EnergyAudit {
public:
    /// `initial` is after the actions at the start.
    EnergyAudit(const Scene& scene, const Totals& initial);

    /// What the solver has made or destroyed: the change that work and losses do not explain.
    [[nodiscard]] double error(const Totals& now, const Tally& tally) const {
        return now.energy() - initial_.energy() - tally.work + tally.lost;
    }

    /// The most that the error may be, either way. It is infinite in the classic mode.
    [[nodiscard]] double bound(const Totals& now, const Tally& tally) const;

    /// The deepest that all the energy in play could press two balls of real stiffness together.
    [[nodiscard]] double deepest_squeeze(const Totals& now, const Tally& tally) const;

private:
    [[nodiscard]] double energy_in_play(const Totals& now, const Tally& tally) const;
    [[nodiscard]] double allowance_per_hop(double scale) const;

    const Scene& scene_;
    Totals initial_;
    double mass_ = 0;            ///< of all that can move
    double largest_radius_ = 0;  ///< likewise
    double reach_ = 0;           ///< the largest coordinate at the start
    double entry_energy_ = 0;    ///< the kinetic energy that sources will bring
    double fall_energy_ = 0;     ///< that gravity would give on the way to the scene's lowest point
};

/// Says that an error is past its bound, and what would help.
[[nodiscard]] std::string describe_energy_error(const Scene& scene, double error, double bound);

}  // namespace carom
