#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "carom/io/output/run_writers.hpp"

namespace carom::cli {

/// What the writer of one output is made from.
struct OutputRequest {
    const Scene& scene;
    OutputFile& file;
    Format format;
    const TrajectoryOptions& options;
};

/// One of the files that `run` can write, and `sweep` for each of its runs.
struct OutputKind {
    enum class Layout : std::uint8_t {
        table,
        table_of_bodies,  ///< whose rows `--bodies` picks
        document,         ///< always JSON, and written at the end
    };

    std::string_view option;
    std::string_view help;
    Layout layout;
    std::unique_ptr<Observer> (*make_writer)(const OutputRequest& request);

    /// Why a scene cannot have this output; empty if it can. Null if every scene can.
    std::string_view (*why_refused)(const Scene& scene) = nullptr;
};

/// The first is the trajectory.
[[nodiscard]] std::span<const OutputKind> output_kinds();

}  // namespace carom::cli
