#include "carom/analysis/sweep/run_setup.hpp"

#include "carom/io/json/parser.hpp"

namespace carom {

RunSetup::RunSetup(const ScenarioFile& base, const SweepGrid& grid) : base_(base), grid_(grid) {
    reading_.beside = base.reading.beside;
    reading_.wants_expect = base.reading.wants_expect;
}

void RunSetup::select(const RunOrder& order) {
    run_ = order.run;
    grid_.changes_of(run_, varied_);
    if (order.record == record_ || order.record == nullptr) return;
    record_ = order.record;
    line_problems_.clear();
    try {
        read_inputs(*record_);
    } catch (const InputError& error) {
        inputs_.clear();
        line_problems_ = error.problems();
        for (Problem& problem : line_problems_) {
            problem.message += " (line " + std::to_string(record_->line) + " of the inputs)";
        }
    }
}

/// Most lines have the keys of the one before, whose paths need not be parsed again.
void RunSetup::read_inputs(const InputRecord& record) {
    constexpr const char* origin = "--inputs";
    Json json = record.text.empty() ? record.parsed : parse_json(record.text, origin, 0);
    auto* members = std::get_if<Json::Object>(&json.value);
    if (members == nullptr) {
        throw InputError(Problem{.message = R"(expected an object of the form {"PATH": value})"});
    }
    inputs_.resize(members->size());
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
        JsonMember& member = (*members)[index];
        Override& change = inputs_[index];
        if (change.steps.empty() || change.path != member.key) {
            change = {origin, member.key, parse_path(member.key, origin), {}};
        }
        change.value = std::move(member.value);
    }
}

Scenario& RunSetup::scenario() {
    scenario_ = base_.scenario;
    reading_.problems = line_problems_;
    reading_.shape_dimensions = {};
    reading_.files.clear();
    reading_.warnings.clear();
    for (const Override& change : inputs_) apply_override(change, scenario_, reading_);
    for (const Override& change : varied_) apply_override(change, scenario_, reading_);
    scenario_.simulation.seed += grid_.seed_offset(run_);
    note_mixed_shapes(scenario_, reading_);
    reading_.finish();
    return scenario_;
}

}  // namespace carom
