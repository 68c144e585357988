#pragma once

namespace carom::step {

/// An instant of the step under way. Times within a step count from its start, which keeps their
/// precision however long the run.
struct Clock {
    double origin = 0;  ///< the time at which the step began
    double now = 0;
    double end = 0;

    [[nodiscard]] double time() const { return origin + now; }
};

}  // namespace carom::step
