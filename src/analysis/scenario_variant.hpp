#pragma once

#include <initializer_list>
#include <span>

#include "carom/io/scenario/load.hpp"

namespace carom {

/// Makes one changed copy of a scenario after another, in the same memory.
class ScenarioVariant {
public:
    /// `base` with each list of changes applied in turn. Throws InputError.
    Scenario& make(const ScenarioFile& base,
                   std::initializer_list<std::span<const Override>> changes);

    /// That of the last `make`, even if it threw.
    [[nodiscard]] Scenario& scenario() { return scenario_; }
    [[nodiscard]] const Scenario& scenario() const { return scenario_; }

private:
    Scenario scenario_;
    Reading reading_;
};

}  // namespace carom
