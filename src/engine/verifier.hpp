#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "carom/engine/observer.hpp"
#include "carom/geometry/grid.hpp"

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
};

}  // namespace carom
