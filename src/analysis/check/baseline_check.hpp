#pragma once

#include <string>
#include <vector>

#include "carom/analysis/check/baseline.hpp"
#include "carom/analysis/comparison.hpp"

namespace carom {

/// Holds a run against a baseline of the same dimensions, as it goes.
class BaselineCheck final : public Observer {
public:
    BaselineCheck(BaselineReader& baseline, const Tolerances& tolerances);

    [[nodiscard]] Interests interests() const override { return baseline_.header().interests(); }
    void on_frame(const Snapshot& state) override;
    void on_impact(std::span<const Collision> collisions, const Snapshot& state) override;

    /// After the run: where it first differs and by how much at most, or nothing if it agrees.
    [[nodiscard]] std::vector<std::string> failures();

private:
    void catch_up(double time);

    BaselineReader& baseline_;
    Comparison frames_;
    Comparison collisions_;
};

}  // namespace carom
