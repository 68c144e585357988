#pragma once

#include <string>
#include <vector>

#include "carom/analysis/sweep/grid.hpp"
#include "carom/analysis/sweep/run_queue.hpp"
#include "carom/io/scenario/load.hpp"

namespace carom {

/// Makes the scenario of one run after another, in the same memory. Each thread has its own.
class RunSetup {
public:
    RunSetup(const ScenarioFile& base, const SweepGrid& grid);

    /// Works out the run's overrides. A line that cannot be read has none, and `scenario` throws.
    void select(const RunOrder& order);

    [[nodiscard]] const std::vector<Override>& inputs() const { return inputs_; }
    [[nodiscard]] const std::vector<Override>& varied() const { return varied_; }

    /// The base, changed by the line of inputs and then by the varied values. Throws InputError.
    [[nodiscard]] Scenario& scenario();

    /// That of the last `scenario`, even if it threw.
    [[nodiscard]] std::uint64_t seed() const { return scenario_.simulation.seed; }

private:
    void read_inputs(const InputRecord& record);

    const ScenarioFile& base_;
    const SweepGrid& grid_;
    std::uint64_t run_ = 0;
    std::shared_ptr<const InputRecord> record_;
    std::vector<Override> inputs_;
    std::vector<Problem> line_problems_;
    std::vector<Override> varied_;
    Scenario scenario_;
    Reading reading_;
};

}  // namespace carom
