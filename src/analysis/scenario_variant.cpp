#include "carom/analysis/scenario_variant.hpp"

namespace carom {

Scenario& ScenarioVariant::make(const ScenarioFile& base,
                                std::initializer_list<std::span<const Override>> changes) {
    scenario_ = base.scenario;
    reading_.beside = base.reading.beside;
    reading_.problems.clear();
    reading_.shape_dimensions = {};
    reading_.files.clear();
    reading_.warnings.clear();
    for (const std::span<const Override> list : changes) {
        for (const Override& change : list) apply_override(change, scenario_, reading_);
    }
    note_mixed_shapes(scenario_, reading_);
    reading_.finish();
    return scenario_;
}

}  // namespace carom
