#pragma once

#include <map>
#include <optional>

#include "carom/engine/solver.hpp"
#include "carom/model/inspector.hpp"

namespace carom {

/// Only a run can tell whether the position that a set action names is free.
class TeleportCheck {
public:
    /// To be called before each action.
    void note(const Action& action, const Solver& solver);

    /// To be called after the last action of an instant, so that bodies may change places. Throws
    /// RunError if the bodies that were moved now overlap more than any did before.
    void require_room(const Solver& solver);

private:
    [[nodiscard]] bool any_moved_body_overlaps(const Solver& solver);

    std::map<BodyIndex, BodyState> before_;  ///< of the bodies that were moved at this instant
    std::optional<Inspector> inspector_;
};

}  // namespace carom
