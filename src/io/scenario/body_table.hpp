#pragma once

#include <string>
#include <vector>

#include "carom/model/scenario.hpp"

namespace carom {

/// The bodies of the last frame of a table with the trajectory's column names. Throws InputError;
/// what it passes over is added to `warnings`.
[[nodiscard]] std::vector<BodySpec> read_body_table(const std::string& path,
                                                    std::vector<std::string>& warnings);

/// XYZ files and dumps give a flat run three coordinates. A 2D scenario takes such rows as flat.
void flatten_file_layouts(Scenario& scenario);

}  // namespace carom
