#pragma once

#include <memory>

#include "carom/io/output/run_writers.hpp"

namespace carom {

/// A trajectory as extended XYZ, which ASE reads, with the column names that OVITO knows.
[[nodiscard]] std::unique_ptr<Observer> xyz_writer(const Scene& scene, OutputFile& file,
                                                   TrajectoryOptions options);

}  // namespace carom
