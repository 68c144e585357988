#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "carom/cli/command.hpp"
#include "carom/io/output/run_writers.hpp"
#include "carom/io/scenario/load.hpp"

namespace carom::cli {

/// The files that the options of `run` ask for, and the observers that fill them.
class RunOutputs {
public:
    /// Throws InputError, before anything is written, if the options do not fit together.
    RunOutputs(const Arguments& arguments, const LoadedScenario& scenario);

    [[nodiscard]] std::vector<Observer*> observers() const;

    /// Whether rows go there while the run is under way.
    [[nodiscard]] bool streams_to_standard_output() const { return streams_to_standard_output_; }

    /// After a run that finished. Without it, no file is touched.
    void commit();

private:
    std::deque<OutputFile> files_;
    std::vector<std::unique_ptr<Observer>> writers_;
    bool streams_to_standard_output_ = false;
};

}  // namespace carom::cli
