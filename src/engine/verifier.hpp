#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "carom/engine/observer.hpp"
#include "carom/model/inspector.hpp"

namespace carom {

/// A run broke one of its invariants. `what()` gives the time, the bodies and the amount.
class VerifyError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Checks a run as it goes, and throws VerifyError at the first fault: numbers are finite, nothing
/// overlaps or escapes, no energy is gained, and momentum is kept where nothing outside acts.
class Verifier : public Observer {
public:
    [[nodiscard]] Interests interests() const override { return {.frames = true, .impacts = true}; }
    void on_start(const Snapshot& state) override;
    void on_frame(const Snapshot& state) override;
    void on_impact(std::span<const Collision> collisions, const Snapshot& state) override;
    void on_action(const Action& action, const Snapshot& state) override;
    void on_end(const Summary& summary, const Snapshot& state) override;

private:
    void check(const Snapshot& state);
    void take_bearings(const Snapshot& state);
    void look_at_bodies(const Snapshot& state);
    void check_places(const Snapshot& state);
    void check_energy(const Snapshot& state, const Totals& totals);
    void check_momentum(const Snapshot& state, const Totals& totals) const;

    std::optional<Inspector> inspector_;
    double given_overlap_ = 0;  ///< the deepest that the scenario or an action has put there
    double least_energy_ = 0;   ///< so far, less what the solver had added by then
    double energy_scale_ = 0;
    double mass_ = 0;           ///< of all that moves
    double reach_ = 0;          ///< the largest coordinate of any body
    bool is_isolated_ = false;  ///< nothing but gravity has acted from outside since the last frame
    std::size_t pocketed_ = 0;
    std::uint64_t last_events_ = 0;
    Totals last_;
    double last_time_ = 0;
};

}  // namespace carom
