#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "carom/engine/energy_audit.hpp"
#include "carom/engine/observer.hpp"
#include "carom/model/inspector.hpp"

namespace carom {

/// A run broke one of its invariants. `what()` gives the time, the bodies and the amount.
class VerifyError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Checks a run as it goes, and throws VerifyError at the first fault: numbers are finite, nothing
/// overlaps or escapes, the energy account balances, and momentum is kept where nothing outside
/// acts.
class Verifier : public Observer {
public:
    [[nodiscard]] Interests interests() const override { return {.frames = true, .impacts = true}; }
    void on_start(const Snapshot& state) override;
    void on_frame(const Snapshot& state) override;
    void on_impact(std::span<const Collision> collisions, const Snapshot& state) override;
    void on_action(const Action& action, const Snapshot& state) override;
    void on_entry(BodyIndex body, const Snapshot& state) override;
    void on_end(const Summary& summary, const Snapshot& state) override;

private:
    void check(const Snapshot& state);
    [[nodiscard]] bool is_check_affordable(const Snapshot& state) const;
    void accept_state(const Snapshot& state);
    void look_at_bodies(const Snapshot& state);
    void check_places(const Snapshot& state, const Totals& totals);
    void check_energy(const Snapshot& state, const Totals& totals);
    void check_momentum(const Snapshot& state, const Totals& totals) const;

    std::optional<Inspector> inspector_;
    std::optional<EnergyAudit> audit_;  ///< from the start of a run to its end
    double given_overlap_ = 0;  ///< the deepest that the scenario or an action has put there
    double most_lost_ = 0;
    double energy_scale_ = 0;  ///< the most so far, which sets the scale of the momentum
    double mass_ = 0;          ///< of all that moves
    double reach_ = 0;         ///< the largest coordinate of any body
    bool logs_outside_forces_ = false;
    bool is_isolated_ = false;  ///< nothing but gravity has acted from outside since the last frame
    std::uint64_t last_events_ = 0;
    std::size_t last_count_ =
        0;  ///< of the bodies in play at the last look, and those let in since
    Totals last_;
    double last_time_ = 0;
};

}  // namespace carom
